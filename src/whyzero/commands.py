"""A rule's side of a job: the command that runs it, and whether its outputs are stale."""

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from whyzero.pipeline.files import is_sealed
from whyzero.pipeline.fingerprints import job_fingerprint
from whyzero.pipeline.receipts import RESULTS, Receipts
from whyzero.planner import Planner

# -P, so that no script is imported in place of a library of the same name.
PYTHON = [sys.executable, "-P", "-X", "utf8"]
MAX_ARGUMENT_BYTES = 100_000  # Linux allows 128 KiB for one argument.


@dataclass
class Command:
    """A script and its arguments, each of which is a word or a function of the wildcards."""

    planner: Planner
    script: Path
    arguments: Sequence[str | Callable[[object], str]]
    config: str  # YAML, of the settings that differ from the defaults
    results: Path = RESULTS  # An importing workflow may give it a prefix.
    is_watched: bool = False

    def _words(self, wildcards: object) -> list[str]:
        return [each if isinstance(each, str) else each(wildcards) for each in self.arguments]

    def __call__(self, wildcards: object, output: object) -> str:
        """Snakemake reruns no job for a change in a param that takes `output`. `is_stale` does."""
        words = [*PYTHON, str(self.script), *self._words(wildcards)]
        if self.results != RESULTS:
            words += ["--results", str(self.results)]
        if self.config == "{}" or not hasattr(self.planner, self.script.stem):
            return shlex.join(words)
        if len(self.config.encode()) > MAX_ARGUMENT_BYTES:
            return f"{shlex.join(words)} --config - <<< {shlex.quote(self.config)}"
        return shlex.join([*words, "--config", self.config])

    def is_stale(self, wildcards: object, inputs: Sequence[Path], outputs: Sequence[Path]) -> bool:
        """Where no output exists, Snakemake knows by itself whether one is needed."""
        present, receipts = [path for path in outputs if path.exists()], Receipts(self.results)
        if not present:
            return False
        if not receipts.cover(outputs):
            return not all(is_sealed(path) for path in present if path.suffix == ".json")
        given = self.planner.given(self.script.stem, *self._words(wildcards))
        return not receipts.hold(job_fingerprint(self.script, given), inputs, outputs)
