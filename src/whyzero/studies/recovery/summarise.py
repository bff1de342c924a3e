"""The recovery study's tables."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from whyzero.arrays import Floats, Ints
from whyzero.pipeline.cases import Totals
from whyzero.pipeline.files import Row, Sheet
from whyzero.pipeline.tally import Z95
from whyzero.solvers import COMPARED
from whyzero.studies.recovery.sample import RecoverySource
from whyzero.studies.recovery.theory import recoverable_share


def half_success(shares: Floats, trials: Ints, successes: Ints) -> tuple[float, float]:
    """Where a logistic fit crosses ½, and its standard error. NaN where no fit exists.

    None exists when one cut separates successes from failures, as in a run of a few trials.
    """
    won, lost = shares[successes > 0], shares[successes < trials]
    if not (len(won) and len(lost) and won.max() > lost.min() and lost.max() > won.min()):
        return math.nan, math.nan
    design, line = np.column_stack([np.ones_like(shares), shares]), np.zeros(2)
    for _ in range(50):  # Newton's method on the likelihood
        probability = expit(design @ line)
        information = design.T * (trials * probability * (1 - probability)) @ design
        line += np.linalg.solve(information, design.T @ (successes - trials * probability))
    crossing = -line[0] / line[1]
    gradient = np.array([1, crossing]) / line[1]
    return float(crossing), math.sqrt(gradient @ np.linalg.solve(information, gradient))


def transition(totals: Totals[RecoverySource]) -> dict[str, Sheet]:
    rows: list[Row] = []
    for case, tally in totals:
        ratio, (trials, l1, l2) = (
            case.source.measurements / case.source.dimension,
            tally["by non-zeros"],
        )
        observed, error = half_success(np.linspace(0, 1, len(trials)), trials, l1)
        rows.append(
            {
                "measurement_ratio": ratio,
                "observed": observed,
                "predicted": recoverable_share(ratio),
                "low": observed - Z95 * error,
                "high": observed + Z95 * error,
                "trials": case.trials,
                "l1_successes": l1.sum(),
                "l2_successes": l2.sum(),
            }
        )
    return {"transition": Sheet(rows)}


def _by_non_zeros(totals: Totals[RecoverySource]) -> Iterator[Row]:
    """Cells of the k that trials really had. With few measurements, there are few such k."""
    for case, tally in totals:
        source = case.source
        non_zeros = np.arange(1, source.measurements + 1)
        cells = (non_zeros * source.strata - 1) // source.measurements
        for cell in np.unique(cells):
            own = non_zeros[cells == cell]
            trials, *outcomes = tally["by non-zeros"][:, own].sum(axis=1).tolist()
            for penalty, successes in zip(COMPARED, outcomes, strict=True):
                yield {
                    "measurement_ratio": source.measurements / source.dimension,
                    "measurements": source.measurements,
                    "fewest_non_zeros": own[0],
                    "most_non_zeros": own[-1],
                    "penalty": penalty.name,
                    "trials": trials,
                    "successes": successes,
                    "rate": successes / trials if trials else math.nan,
                }


def diagram(totals: Totals[RecoverySource]) -> dict[str, Sheet]:
    cells: list[Row] = [
        {
            "measurement_ratio": case.source.measurements / case.source.dimension,
            "sparsity_ratio": (stratum + 0.5) / case.source.strata,
            "penalty": penalty.name,
            "trials": trials,
            "successes": successes,
            "rate": successes / trials,
        }
        for case, tally in totals
        for stratum, (trials, *outcomes) in enumerate(tally["by stratum"].T)
        for penalty, successes in zip(COMPARED, outcomes, strict=True)
    ]
    ratios = np.linspace(0.005, 0.995, 100)
    curve: list[Row] = [{"measurement_ratio": r, "predicted": recoverable_share(r)} for r in ratios]
    return {"diagram": Sheet(cells), "cells": Sheet(_by_non_zeros(totals)), "curve": Sheet(curve)}
