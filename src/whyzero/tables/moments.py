"""Sums of products, from which least squares on a long table needs no second look at its rows.

A row is extended to a = (its terms and target, each less a fixed shift and 0 where empty; a 1 for
each empty cell; 1). Its moments are M = Σ aaᵀ. Filling, centring and pooling are linear in a, so
they can be applied to M afterwards. A fit's M is its parent's, less that of the rows left out.
"""

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.tables.design import Design
from whyzero.tables.scaling import Scaling, are_constant, find_merges, pool
from whyzero.tables.terms import filled_means

CELLS_AT_ONCE = 60_000
LEAST_SHARE = (
    1e-2  # of the table's mean square. A smaller variance has lost digits to the subtraction.
)


class Extension:
    def __init__(self, design: Design) -> None:
        self.design, self.size = design, design.matrix.shape[1] + 1
        self.gappy = np.flatnonzero(np.isnan(np.ones(len(design.target)) @ design.matrix))
        self.shifts = np.append(filled_means(design.matrix), design.target.mean())
        self.total = self.moments(np.arange(len(design.target)))

    def moments(self, rows: Ints) -> Floats:
        size, width = self.size, self.size + len(self.gappy) + 1
        step = max(CELLS_AT_ONCE // width, 4 * width)
        total, buffer = np.zeros((width, width)), np.ones((min(step, len(rows)), width))
        for start in range(0, len(rows), step):
            own = rows[start : start + step]
            block = buffer[: len(own)]
            np.subtract(self.design.matrix.take(own, 0), self.shifts[:-1], out=block[:, : size - 1])
            block[:, size - 1] = self.design.target[own] - self.shifts[-1]
            if len(self.gappy):
                empty = np.isnan(block[:, : size - 1])
                block[:, size:-1] = empty[:, self.gappy]
                np.copyto(block[:, : size - 1], 0, where=empty)
            total += block.T @ block
        return total

    def _offsets(self, moments: Floats) -> Floats:
        """Each mean less its shift."""
        counts = np.full(self.size, moments[-1, -1])
        counts[self.gappy] -= moments[-1, self.size : -1]
        return np.asarray(moments[-1, : self.size] / np.maximum(counts, 1), np.float64)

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
        design, merges = self.design, find_merges(self.design, rows)
        means = pool(self.shifts + self._offsets(moments), merges)
        scaling = Scaling(merges, means[:-1], np.empty(self.size - 1))
        products = self.centred(moments, moments, scaling)
        variances, least = products.diagonal(), LEAST_SHARE * self.total.diagonal()[: self.size]
        is_doubtful = variances <= np.maximum(least / self.total[-1, -1], (1e-9 * means) ** 2)
        doubtful = np.flatnonzero(is_doubtful[:-1])
        joined = np.isin(doubtful, [pooled for _, pooled in merges])
        rare = np.isin(doubtful, np.concatenate([[], *(terms for terms, _ in merges)]))
        unmerged = doubtful[~rare]
        if is_doubtful[-1] or joined.any():
            return None
        if not are_constant(design.matrix[np.ix_(rows, unmerged)], means[unmerged]).all():
            return None
        scaling.scales[:] = np.sqrt(np.where(is_doubtful, np.inf, variances))[:-1]
        return scaling, (products + products.T) / 2


class Sample:
    """Some rows of a table. Those of a long table carry their moments."""

    LEAST_CELLS = 50_000

    def __init__(
        self,
        design: Design,
        rows: Ints,
        extension: Extension | None = None,
        moments: Floats | None = None,
    ) -> None:
        self.design, self.rows, self.extension, self.moments = design, rows, extension, moments

    @classmethod
    def whole(cls, design: Design) -> "Sample":
        (count, size), rows = design.matrix.shape, np.arange(len(design.target))
        if design.is_logistic or count < 4 * size or count * size < cls.LEAST_CELLS:
            return cls(design, rows)
        extension = Extension(design)
        return cls(design, rows, extension, extension.total)

    def split(self, training: Ints, testing: Ints) -> tuple["Sample", "Sample"]:
        design, extension = self.design, self.extension
        if extension is None or self.moments is None:
            return Sample(design, training), Sample(design, testing)
        tested = extension.moments(testing)
        is_the_rest = len(training) + len(testing) == len(self.rows)
        trained = self.moments - tested if is_the_rest else extension.moments(training)
        return Sample(design, training, extension, trained), Sample(
            design, testing, extension, tested
        )
