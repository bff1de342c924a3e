"""What the chapter says of the lasso's zeros under noise."""

import math
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Literal

import numpy as np
from pandas import DataFrame

from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import first, read_table, records, where
from whyzero.studies.selection.settings import DesignSettings, SelectionSettings
from whyzero.studies.selection.theory import STRONGEST, WEAKEST

SHARES = ("zero_share", "found_share", "false_share")
NEARLY_ALL = 0.95
CLOSE = 0.03  # of a simulated share to its prediction


@dataclass(frozen=True)
class DesignFacts:
    own: DesignSettings
    best: SimpleNamespace
    right_zeros: float  # at that alpha, the share of the zeros whose true weight is 0
    is_best_at_an_end: bool  # of the alphas that were searched
    mostly_false: Literal["yes", "no", "unsure"]  # by the interval
    least_false: float  # for any signal, with every true feature found; NaN if none allows that
    rules: list[SimpleNamespace]
    kept: SimpleNamespace | None
    # Beside the best alpha on the same problems, where the intervals are apart.
    kept_is_cleaner: bool
    kept_finds_fewer: bool


@dataclass(frozen=True)
class SelectionFacts:
    designs: list[DesignFacts]
    zeros_are_right: bool  # nearly all of them, in every design
    all_mostly_false: bool
    kept_trades: bool  # in every design, fewer false features for fewer true ones
    largest_gap: float  # between a share and its prediction
    theory_holds: bool
    close: float


def _design(
    own: DesignSettings, best: SimpleNamespace, bound: DataFrame, rules: DataFrame
) -> DesignFacts:
    missed = (1 - best.found_share) * own.non_zeros / own.dimension
    rows = records(rules)
    minimum, kept = (rows[0], rows[-1]) if rows else (None, None)
    return DesignFacts(
        own=own,
        best=best,
        right_zeros=1 - missed / best.zero_share if best.zero_share else math.nan,
        is_best_at_an_end=not 1.01 * WEAKEST < best.alpha < 0.99 * STRONGEST,
        mostly_false="yes"
        if best.false_share_low > 0.5
        else "no"
        if best.false_share_high < 0.5
        else "unsure",
        least_false=bound.least_false_share.iloc[-1],
        rules=rows,
        kept=kept,
        kept_is_cleaner=bool(kept and minimum and kept.false_share_high < minimum.false_share_low),
        kept_finds_fewer=bool(kept and minimum and kept.found_share_high < minimum.found_share_low),
    )


def facts(settings: Settings, results: Path) -> SelectionFacts:
    seen, best, bound, rules = (
        read_table(results / "selection" / f"{name}.csv")
        for name in ("discoveries", "best", "bound", "rules")
    )
    designs = [
        _design(
            own,
            first(best, design=own.name),
            where(bound, design=own.name),
            where(rules, design=own.name),
        )
        for own in settings.of(SelectionSettings).designs
    ]
    gaps = np.abs([seen[name] - seen[f"predicted_{name}"] for name in SHARES])
    return SelectionFacts(
        designs=designs,
        zeros_are_right=all(each.right_zeros >= NEARLY_ALL for each in designs),
        all_mostly_false=all(each.mostly_false == "yes" for each in designs),
        kept_trades=all(each.kept_is_cleaner and each.kept_finds_fewer for each in designs),
        largest_gap=float(np.nanmax(gaps)),
        theory_holds=bool(np.nanmax(gaps) <= CLOSE),
        close=CLOSE,
    )
