"""A rule's side of a job: the command that runs it, and whether its outputs are stale."""

import base64
import pickle
import shlex
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whyzero.pipeline.files import is_sealed
from whyzero.pipeline.fingerprints import code_fingerprint, fingerprint
from whyzero.pipeline.functions import Function
from whyzero.pipeline.receipts import Receipts

# -P, so that no file in the working folder is imported.
RUNNER = [sys.executable, "-P", "-X", "utf8", "-m", "whyzero.pipeline.runner"]


def _modules_in(value: object) -> Iterator[str]:
    if isinstance(value, Function):
        yield value.module
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _modules_in(item)


@dataclass
class Step:
    """A script, and the keywords for its `main`. A keyword may be a function of the wildcards.

    A step whose outputs lie under `shards/` has its fingerprint in their names. Any other signs a
    receipt.
    """

    script: Path
    keywords: Mapping[str, object]
    results: Path = Path("results")  # An importing workflow may give it a prefix.
    fixed_inputs: Sequence[str] = ()
    is_watched: bool = False

    def _given(self, wildcards: object) -> dict[str, object]:
        return {
            key: value(wildcards) if callable(value) else value
            for key, value in self.keywords.items()
        }

    def _fingerprint(self, given: dict[str, object]) -> str:
        code = code_fingerprint(self.script, *sorted(set(_modules_in(given))))
        return fingerprint(code, given, self.fixed_inputs)

    def _in_shards(self, outputs: Sequence[Path]) -> bool:
        return outputs[0].is_relative_to(self.results / "shards")

    def is_stale(self, wildcards: object, outputs: Sequence[Path]) -> bool:
        """Where no output exists, Snakemake knows by itself whether one is needed."""
        present = [path for path in outputs if path.exists()]
        if not present:
            return False
        if self._in_shards(outputs):
            return not all(is_sealed(path) for path in present if path.suffix == ".json")
        return not Receipts(self.results).hold(self._fingerprint(self._given(wildcards)), outputs)

    def __call__(self, wildcards: object, input: Iterable[str], output: Iterable[str]) -> str:
        """The shell command. The job comes on standard input, which has no limit of length."""
        given, outputs = self._given(wildcards), [*map(Path, output)]
        job = {
            "inputs": [*map(Path, input)],
            "outputs": outputs,
            "results": self.results,
            "given": given,
            "fingerprint": None if self._in_shards(outputs) else self._fingerprint(given),
        }
        packed = base64.b64encode(zlib.compress(pickle.dumps(job))).decode()
        return f"<<< {packed} {shlex.join([*RUNNER, str(self.script)])}"


def watch(rule: Any, results: Path) -> Callable[[Any], list[str]]:
    """An input function that has Snakemake rerun each stale job of the rule.

    It writes nothing and compares no dates, so it holds under any rerun triggers, in a dry run, in
    another user's folder, and after a copy that lost `.snakemake/`.
    """
    step: Step = rule.params.job
    step.results, step.is_watched = results, True
    step.fixed_inputs = [
        str(path) for path in rule.input if not callable(path) and not path.is_callable()
    ]

    def rerun_if_stale(wildcards: Any) -> list[str]:
        outputs = [path.apply_wildcards(dict(wildcards)) for path in rule.output]
        if rule.workflow.is_main_process and step.is_stale(wildcards, [*map(Path, outputs)]):
            rule.workflow.dag.forcefiles.update(outputs)
        return []

    return rerun_if_stale
