"""What the recovery chapter says."""

import math
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from whyzero.pipeline.pairs import Pair, by_penalty
from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import read_table, records, where
from whyzero.solvers import L1
from whyzero.studies.recovery.settings import RecoverySettings


@dataclass(frozen=True)
class RecoveryFacts:
    dimension: int
    trials: int  # in the diagram
    successes: Pair[int]
    below_curve: float  # L1's share of successes there; NaN with no such trial
    above_curve: float
    has_both_sides: bool
    curve_divides: bool
    transition: list[SimpleNamespace]
    some_fit_failed: bool


def facts(settings: Settings, results: Path) -> RecoveryFacts:
    cells, curve, transition = (
        read_table(results / "recovery" / f"{name}.csv")
        for name in ("cells", "curve", "transition")
    )
    l1 = where(cells, penalty=L1.name)
    sparsity = (l1.fewest_non_zeros + l1.most_non_zeros) / 2 / l1.measurements
    below = sparsity < np.interp(l1.measurement_ratio, curve.measurement_ratio, curve.predicted)
    low, high = (
        side.successes.sum() / side.trials.sum() if side.trials.sum() else math.nan
        for side in (l1[below], l1[~below])
    )
    return RecoveryFacts(
        dimension=settings.of(RecoverySettings).dimension,
        trials=int(l1.trials.sum()),
        successes=by_penalty(lambda name: int(where(cells, penalty=name).successes.sum())),
        below_curve=low,
        above_curve=high,
        has_both_sides=not math.isnan(low + high),
        curve_divides=bool(low > 0.5 > high),
        transition=records(transition),
        some_fit_failed=bool(np.isnan(transition.observed).any()),
    )
