"""The dimensions study's tables."""

import math
from collections import defaultdict

import numpy as np

from whyzero.arrays import Ints
from whyzero.pipeline.cases import Case, Totals
from whyzero.pipeline.files import Row, Sheet
from whyzero.pipeline.tally import Tally, log_bin_tops, mean_share, wilson
from whyzero.solvers import COMPARED, L1, L2, Penalty
from whyzero.studies.dimensions import theory
from whyzero.studies.dimensions.measure import MAP_CELLS, Shares
from whyzero.studies.dimensions.sample import HALF_WIDTH, LARGEST_CURVATURE, FamilySource


def _share_columns(histogram: Ints) -> dict[str, object]:
    return dict(
        zip(("zero_share", "zero_share_low", "zero_share_high"), mean_share(histogram), strict=True)
    )


def _predicted(
    case: Case[FamilySource], kind: str, budget: float, penalty: Penalty
) -> dict[str, object]:
    """The closed forms, where there is one. That of the share is a limit for large d."""
    family, size, any_zero, share = case.source.family, case.source.dimension, math.nan, math.nan
    if penalty == L2:
        any_zero = share = 0.0
    elif penalty == L1 and kind == "relative":
        if family == "isotropic":
            share = theory.relative_budget_zero_share(budget)
        elif family in theory.WEAK_SHARES:
            share = theory.uneven_zero_share(budget, theory.WEAK_SHARES[family])
    elif penalty == L1 and family == "isotropic" and budget <= HALF_WIDTH:
        any_zero = theory.any_zero_probability(size, budget, HALF_WIDTH)
        share = 1 - theory.fixed_budget_non_zeros(size, budget, HALF_WIDTH) / size
    return {"any_zero_predicted": any_zero, "zero_share_limit": share}


def _zero_shares(case: Case[FamilySource], tally: Tally) -> list[Row]:
    assert isinstance(case.measure, Shares)
    rows: list[Row] = []
    for kind, budget in (
        ("fixed", case.source.fixed_budget),
        ("relative", case.measure.relative_budget),
    ):
        for penalty in COMPARED:
            histogram = tally[f"{kind} {penalty.name}"]
            any_zero = int(histogram[1:].sum()) / case.trials
            rows.append(
                {
                    "budget_kind": kind,
                    "budget": budget,
                    "penalty": penalty.name,
                    "trials": case.trials,
                    "any_zero_rate": any_zero,
                }
                | _share_columns(histogram)
                | dict(
                    zip(
                        ("any_zero_low", "any_zero_high"),
                        wilson(any_zero, case.trials),
                        strict=True,
                    )
                )
                | {"zeros": histogram @ np.arange(len(histogram))}
                | _predicted(case, kind, budget, penalty)
            )
    return rows


def _sizes(case: Case[FamilySource], tally: Tally) -> list[Row]:
    """Of each coefficient beside its trial's largest, at the relative budget."""
    total, tops = case.trials * case.source.dimension, log_bin_tops()
    at_most = {
        p: (total - tally[f"sizes {p.name}"].sum() + tally[f"sizes {p.name}"].cumsum()) / total
        for p in COMPARED
    }
    return [
        {"penalty": penalty.name, "up_to": top, "cumulative": share}
        for penalty in COMPARED
        for top, share in zip(tops[tops <= 1], at_most[penalty], strict=False)
    ]


def _smallest(tally: Tally) -> Row:
    below = tally["smallest"].cumsum()
    low, median, high = log_bin_tops()[
        np.searchsorted(below, below[-1] * np.array([0.05, 0.5, 0.95]))
    ]
    return {"median": median, "percentile_5": low, "percentile_95": high}


def _drop_map(tally: Tally) -> list[Row]:
    return [
        {
            "curvature": (cell // MAP_CELLS + 0.5) / MAP_CELLS * LARGEST_CURVATURE,
            "centre_size": (cell % MAP_CELLS + 0.5) / MAP_CELLS * HALF_WIDTH,
            "coefficients": count,
            "zero_share": tally["map zeros"][cell] / count,
        }
        for cell, count in enumerate(tally["map all"])
        if count
    ]


def shares(totals: Totals[FamilySource]) -> dict[str, Sheet]:
    tables: dict[str, list[Row]] = defaultdict(list)
    largest = {case.source.family: case for case, _ in totals}
    for case, tally in totals:
        parts: dict[str, list[Row]] = {
            "zero_shares": _zero_shares(case, tally),
            "coefficient_sizes": _sizes(case, tally) if case is largest[case.source.family] else [],
            "smallest_l2": [_smallest(tally)],
            "dropped_by_half": [
                {"half": half, **_share_columns(tally[half])} for half in ("flatter", "steeper")
            ],
            "dropped_map": _drop_map(tally) if case is largest[case.source.family] else [],
        }
        for name, rows in parts.items():
            tables[name] += [
                {"family": case.source.family, "dimension": case.source.dimension, **row}
                for row in rows
            ]
    return {name: Sheet(rows) for name, rows in tables.items()}
