"""Sums of products, from which least squares on a long table needs no second look at its rows.

A row is extended to a = (its terms and target, each less a fixed shift and 0 where empty; a 1 for
each empty cell; 1). With v its weight, the moments are M = Σ v·aaᵀ. Filling, centring and pooling
are linear in a, so they can be applied to M afterwards. A fit's M is its parent's, less that of the
rows left out.
"""

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.problem import Problem
from whyzero.models.scaling import Scaling, are_constant, filled_means, find_merges, pool

CELLS_AT_ONCE = 60_000
# Of the table's sum of squares. A smaller variance has lost digits to the subtraction.
MIN_SHARE = 1e-2


class Extension:
    def __init__(self, problem: Problem, X: Floats) -> None:
        self.problem, self.X, self.size = problem, X, X.shape[1] + 1
        self.gappy = np.flatnonzero(np.isnan(np.ones(len(problem.y)) @ self.X))
        y, weights = problem.y_less_offset, problem.sample_weight
        self.shifts = np.append(filled_means(self.X, weights), np.average(y, weights=weights))
        self.total = self.moments(problem.rows)

    def moments(self, rows: Ints) -> Floats:
        problem, size, width = self.problem, self.size, self.size + len(self.gappy) + 1
        step = max(CELLS_AT_ONCE // width, 4 * width)
        total, buffer = np.zeros((width, width)), np.ones((min(step, len(rows)), width))
        for start in range(0, len(rows), step):
            own = rows[start : start + step]
            block = buffer[: len(own)]
            np.subtract(self.X.take(own, 0), self.shifts[:-1], out=block[:, : size - 1])
            block[:, size - 1] = problem.y_less_offset[own] - self.shifts[-1]
            if len(self.gappy):
                empty = np.isnan(block[:, : size - 1])
                block[:, size:-1] = empty[:, self.gappy]
                np.copyto(block[:, : size - 1], 0, where=empty)
            if problem.sample_weight is not None:
                block = block * np.sqrt(problem.sample_weight[own, None])
            total += block.T @ block
        return total

    def _offsets(self, moments: Floats) -> Floats:
        """Each mean less its shift."""
        filled = np.full(self.size, moments[-1, -1])
        filled[self.gappy] -= moments[-1, self.size : -1]
        filled[filled < 1e-12 * moments[-1, -1]] = np.inf
        return np.asarray(moments[-1, : self.size] / filled, np.float64)

    def centred(self, moments: Floats, of_the_fit: Floats, scaling: Scaling) -> Floats:
        """The mean products of the terms and the target, as that fit fills, centres and pools."""
        offsets, result = self._offsets(of_the_fit), moments / moments[-1, -1]
        for _ in range(2):  # its columns, and then its rows
            own = result[:, : self.size] - np.outer(result[:, -1], offsets)
            own[:, self.gappy] += result[:, self.size : -1] * offsets[self.gappy]
            result = pool(own, scaling.merges).T
        return np.asarray(result)

    def learn(self, rows: Ints, moments: Floats) -> tuple[Scaling, Floats] | None:
        """The scaling and the centred products, unless some term needs a look at its rows."""
        merges = find_merges(self.problem, rows)
        if moments[-1, -1] < MIN_SHARE * self.total[-1, -1]:
            return None
        means, scales = pool(self.shifts + self._offsets(moments), merges), np.empty(self.size - 1)
        scaling = Scaling(merges, means[:-1], scales, scales)
        products = self.centred(moments, moments, scaling)
        variances, least = products.diagonal(), MIN_SHARE * self.total.diagonal()[: self.size]
        is_doubtful = variances <= np.maximum(least / self.total[-1, -1], (1e-9 * means) ** 2)
        doubtful = np.flatnonzero(is_doubtful[:-1])
        joined = np.isin(doubtful, [pooled for _, pooled in merges])
        rare = np.isin(doubtful, np.concatenate([[], *(terms for terms, _ in merges)]))
        unmerged = doubtful[~rare]
        if is_doubtful[-1] or joined.any():
            return None
        if not are_constant(self.X[np.ix_(rows, unmerged)], means[unmerged]).all():
            return None
        scales[:] = np.sqrt(np.where(is_doubtful, np.inf, variances))[:-1]
        return scaling, (products + products.T) / 2
