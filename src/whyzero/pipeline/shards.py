"""Take one shard from samples to tallies, and add the tallies up."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from whyzero.arrays import Arrays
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
                arrays = case.source.draw(block, count)
                file.write(bytes([len(arrays)]))
                for array in arrays:
                    np.save(file, array)


@contextmanager
def _undamaged(file: BinaryIO) -> Iterator[None]:
    try:
        yield
    except (EOFError, IndexError, ValueError, pickle.UnpicklingError):
        Path(file.name).unlink()
        raise Refusal(f"{file.name} was damaged. The same command will draw it again.") from None


def _next_block(file: BinaryIO) -> Arrays:
    with _undamaged(file):
        return [np.lib.format.read_array(file) for _ in range(file.read(1)[0])]


def write_tallies(samples: Path, path: Path) -> None:
    with samples.open("rb") as file:
        with _undamaged(file):
            shard: Shard = pickle.load(file)
        tallies = {
            case.key: merge(case.measure(case.source, _next_block(file)) for _ in case.blocks())
            for case in shard
        }
    write_sealed(path, tallies)


def read_totals(cases: Sequence[Case[S]], paths: Iterable[Path]) -> Totals[S]:
    totals: dict[str, Tally] = defaultdict(dict)
    for path in paths:
        for key, tally in read_sealed(path).items():
            totals[key] = merge([totals[key], tally])
    return [(case, totals[case.key]) for case in cases]
