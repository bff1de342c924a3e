"""Choose alpha within each outer fold, from fits that the outer folds share.

The inner folds of one outer fold are the other outer folds. A fit without the folds i and j then
serves both: it is tested on j to choose for i, and on i to choose for j. Five folds need ten fits.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.curves import Curve
from whyzero.models.fitting import fit_on
from whyzero.models.sample import Sample
from whyzero.models.validation import mean_over_folds
from whyzero.models.workers import Workers
from whyzero.solvers.penalty import Blend

STRIDE = 3  # Only the choice matters here, so the errors at the other alphas are interpolated.


def inner_curves(
    whole: Sample, folds: Sequence[Ints], grids: Mapping[Blend, Floats], workers: Workers
) -> list[dict[Blend, Curve]]:
    """For each fold, the curves that its own rows had no part in. `folds` holds those rows."""
    problem, pairs = whole.problem, [*combinations(range(len(folds)), 2)]
    places = {p: np.unique(np.r_[: len(g) : STRIDE, len(g) - 1]) for p, g in grids.items()}

    def of_pair(pair: tuple[int, int]) -> dict[Blend, list[Floats]]:
        others = [rows for each, rows in enumerate(folds) if each not in pair]
        fit = fit_on(Sample(problem, np.sort(np.concatenate(others))))
        found = {p: fit.for_validation(p, grid[places[p]]) for p, grid in grids.items()}
        return {p: [fit.errors(found[p], Sample(problem, folds[k])) for k in pair] for p in grids}

    by_pair = dict(zip(pairs, workers.each(of_pair, pairs, whole), strict=True))

    def curve(outer: int, penalty: Blend) -> Curve:
        inner = [each for each in range(len(folds)) if each != outer]
        errors = [by_pair[min(outer, k), max(outer, k)][penalty][k > outer] for k in inner]
        weights = [problem.total_weight(folds[k]) for k in inner]
        found, grid = mean_over_folds(np.array(errors), np.array(weights)), grids[penalty]
        return Curve(grid, *(np.interp(range(len(grid)), places[penalty], v) for v in found))

    return [{penalty: curve(outer, penalty) for penalty in grids} for outer in range(len(folds))]
