"""Take one shard from samples to tallies, and add the tallies up."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from whyzero.errors import Refusal
from whyzero.pipeline.cases import Case, S, Shard, Totals
from whyzero.pipeline.files import read_sealed, whole_file, write_sealed
from whyzero.pipeline.tally import Tally, merge


def write_samples(shard: Shard, path: Path) -> None:
    """One block at a time, here and below, so that memory does not grow with the shard."""
    with whole_file(path) as partial, partial.open("wb") as file:
        pickle.dump(shard, file)  # The file says what it holds, so solving it needs no settings.
        for case in shard:
            for block, count in case.blocks():
                drawn = case.source.draw(block, count)
                # This protocol copies no array, and has no header as slow to parse as np.save's.
                pickle.dump(drawn, file, protocol=5)


def _read_next(file: BinaryIO) -> Any:
    try:
        return pickle.load(file)
    except (EOFError, IndexError, ValueError, pickle.UnpicklingError):
        Path(file.name).unlink()
        raise Refusal(f"{file.name} was damaged. The same command will draw it again.") from None


def write_tallies(samples: Path, path: Path) -> None:
    with samples.open("rb") as file:
        shard: Shard = _read_next(file)
        tallies = {
            case.key: merge(case.measure(case.source, _read_next(file)) for _ in case.blocks())
            for case in shard
        }
    write_sealed(path, tallies)


def read_totals(cases: Sequence[Case[S]], paths: Iterable[Path]) -> Totals[S]:
    totals: dict[str, Tally] = defaultdict(dict)
    for path in paths:
        for key, tally in read_sealed(path).items():
            totals[key] = merge([totals[key], tally])
    return [(case, totals[case.key]) for case in cases]
