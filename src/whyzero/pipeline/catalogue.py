"""The shards of a run, by name, and what each needs from a cluster."""

import math
from collections.abc import Collection
from pathlib import Path

from whyzero.errors import Refusal
from whyzero.pipeline.cases import MEGABYTE, Plan, S, Shard, cases_of, cut
from whyzero.pipeline.fingerprints import code_fingerprint, fingerprint

MAX_JOBS = 20_000
# Of any submission: up to two Snakemake processes, and a job that has to compile the solvers.
BASE_MEMORY_MB = 900


def study_of(name: str) -> str:
    return name.partition("/")[0]


def named_shards(plan: Plan[S], shard_mb: float, root: Path) -> dict[str, Shard]:
    """Each is named by a hash of its cases and code, so that none goes stale."""
    named: dict[str, Shard] = {}
    for owner, cases in plan.items():
        modules = {type(part).__module__ for case in cases for part in (case.source, case.measure)}
        code = code_fingerprint(root / "scripts/sample.py", root / "scripts/solve.py", *modules)
        named |= {f"{owner}/{fingerprint(code, shard)}": shard for shard in cut(cases, shard_mb)}
    return named


class Shards(dict[str, Shard]):
    """Every shard of a run, by name."""

    def __init__(self, shard_mb: float, studies: Collection[str], root: Path) -> None:
        self.shard_mb, self.studies, self.root = shard_mb, studies, root
        self.plans: dict[str, str] = {}  # the name of each shard's plan

    def _check_limit(self, plan: Plan[S]) -> None:
        """The studies in the settings count together. Any other can only be asked for alone."""
        study = study_of(next(iter(plan)))
        together = self.studies if study in self.studies else [study]
        count = sum(study_of(name) in together for name in self)
        count += sum(case.trials // case.shard_trials(self.shard_mb) for case in cases_of(plan))
        if 2 * count > MAX_JOBS:
            raise Refusal(
                f"These settings need at least {2 * count:,} jobs, and the limit is "
                f"{MAX_JOBS:,} jobs. Raise shard_mb, or lower the trials of {study}."
            )

    def add(self, name: str, plan: Plan[S]) -> list[str]:
        """Cut the plan into shards, and return their names."""
        self._check_limit(plan)
        named = named_shards(plan, self.shard_mb, self.root)
        self.plans |= dict.fromkeys(named, name)
        self.update(named)
        return list(named)

    def memory_mb(self, name: str) -> int:
        """With one trial's working copies, or the samples' file cache if that is larger."""
        largest_trial = max(case.source.bytes_per_trial for case in self[name]) / MEGABYTE
        return math.ceil(BASE_MEMORY_MB + max(6 * largest_trial, self._megabytes(name)))

    def minutes(self, name: str) -> int:
        """Several times what the slowest study needs, and time to compile the solvers."""
        size = max(case.source.dimension for case in self[name])
        return math.ceil(
            5 + sum(case.load for case in self[name]) / 200 * (1 + min(size, 3000) / 200)
        )

    def _megabytes(self, name: str) -> float:
        return sum(case.megabytes for case in self[name])
