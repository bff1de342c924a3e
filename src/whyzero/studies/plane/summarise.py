"""The plane study's rates, from all trials and from the sweeps."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from whyzero.pipeline.cases import Totals
from whyzero.pipeline.files import Row, Sheet
from whyzero.pipeline.tally import Tally, log_bin_tops, rate_columns
from whyzero.scenarios.scenario import PlaneSource, Scenario
from whyzero.solvers import COMPARED, L1, Penalty
from whyzero.studies.plane.measure import METHODS, NEAR_MISSES, Penalised, Points, Refinement
from whyzero.studies.plane.theory import penalised_l1_rate

ALPHA_COLUMNS = (
    "scenario",
    "penalty",
    "alpha",
    "trials",
    "zeros",
    "rate",
    "low",
    "high",
    "predicted",
)


class _Part(NamedTuple):
    """One penalty's part of a case."""

    scenario: Scenario
    penalty: Penalty
    budget: float | None
    measure: object
    trials: int


def _parts(totals: Totals[PlaneSource]) -> Iterator[tuple[_Part, Tally]]:
    """By scenario, and then by penalty."""
    for scenario, own in groupby(totals, key=lambda total: total[0].source.scenario):
        for penalty, (case, tally) in product(COMPARED, own):
            if penalty in case.source.penalties:
                row = case.source.penalties.index(penalty)
                part = _Part(scenario, penalty, case.source.budget, case.measure, case.trials)
                yield part, {name: counts[row] for name, counts in tally.items()}


def _label(part: _Part) -> dict[str, object]:
    return {"scenario": part.scenario.name, "penalty": part.penalty.name}


def _by_method(part: _Part, tally: Tally, **more: object) -> list[Row]:
    return [
        {**_label(part), **more, "method": method, **rate_columns(zeros, part.trials)}
        for method, zeros in zip(METHODS, tally["zeros"].tolist(), strict=True)
    ]


def _near_misses(part: _Part, tally: Tally) -> list[Row]:
    assert part.budget
    return [
        {
            **_label(part),
            "method": method,
            "dist_under": band * part.budget**2,
            "trials": part.trials,
            "near_misses": count,
            "share": count / part.trials,
        }
        for method, counts in zip(METHODS, tally["near"].tolist(), strict=True)
        for band, count in zip(NEAR_MISSES, counts, strict=True)
    ]


def _by_alpha(part: _Part, alphas: tuple[float, ...], tally: Tally) -> list[Row]:
    scenario, has_theory = part.scenario, part.penalty == L1
    return [
        {
            **_label(part),
            "alpha": alpha,
            **rate_columns(zeros, part.trials),
            "predicted": round(penalised_l1_rate(scenario, alpha), 4) if has_theory else math.nan,
        }
        for alpha, zeros in zip(alphas, tally["zeros"].tolist(), strict=True)
    ]


def rates(totals: Totals[PlaneSource]) -> dict[str, Sheet]:
    tables: dict[str, list[Row]] = defaultdict(list)
    for part, tally in _parts(totals):
        tables["zero_rates"] += _by_method(part, tally)
        tables["near_misses"] += _near_misses(part, tally)
        saddles, inside = tally["rejected"].tolist()
        draws = part.trials + saddles + inside
        tables["rejections"].append(
            {
                **_label(part),
                "draws": draws,
                "not_definite": saddles,
                "inside_ball": inside,
                "accepted": part.trials,
            }
        )
        counts = [part.trials - tally["dist"].sum(), *tally["dist"]]
        for top, count, below in zip(
            [0.0, *log_bin_tops()], counts, np.cumsum(counts), strict=True
        ):
            tables["dist"].append(
                {
                    **_label(part),
                    "up_to": top,
                    "count": count,
                    "share": count / part.trials,
                    "cumulative": below / part.trials,
                }
            )
    return {name: Sheet(rows) for name, rows in tables.items()}


def sweeps(totals: Totals[PlaneSource]) -> dict[str, Sheet]:
    tables: dict[str, list[Row]] = defaultdict(list)
    for part, tally in _parts(totals):
        if isinstance(part.measure, Points):
            columns = ("a", "b", "c", "w0", "h0", "dist", *METHODS)
            trials = zip(*tally["rows"], tally["dist"], *tally["zeros"], strict=True)
            tables["points"] += [
                _label(part) | dict(zip(columns, trial, strict=True)) for trial in trials
            ]
        elif isinstance(part.measure, Refinement):
            tables["grid_refinement"] += [
                {**_label(part), "grid_points": points, **rate_columns(zeros, part.trials)}
                for points, zeros in zip(
                    part.measure.grid_points, tally["zeros"].tolist(), strict=True
                )
            ]
        elif isinstance(part.measure, Penalised):
            tables["alpha_sweep"] += _by_alpha(part, part.measure.alphas, tally)
        else:
            tables["budget_sweep"] += _by_method(part, tally, budget=part.budget)
    by_alpha = Sheet(tables["alpha_sweep"], columns=ALPHA_COLUMNS)
    return {name: Sheet(rows) for name, rows in tables.items()} | {"alpha_sweep": by_alpha}
