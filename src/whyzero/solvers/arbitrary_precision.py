"""One loss in decimal numbers of a few hundred digits, for when doubles cannot settle its optimum.

Columns that depend on others to within the input's rounding are made to depend on them exactly.
With B the others, G = H_BB, and C the coefficients that give every column from those in B,

    H = CᵀGC   and   Hw* = Cᵀb.

Large columns are put into B first. A column then depends only on those at least as large, so
rounding in a large one cannot pass for a small one.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from decimal import Context, Decimal, getcontext, localcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whyzero.arrays import Flags, Floats
from whyzero.solvers.hessians import rank_cutoff
from whyzero.solvers.kernels.products import DIAGONAL, FACTOR
from whyzero.solvers.quadratic import Quadratic

Decimals = NDArray[np.object_]
MAX_WORK = 10**7  # columns × rank², which is some seconds
UNEVEN = 1e3  # a ratio of scales beyond which doubles lose the shortest of many minimisers
SAFE_PIVOT = Decimal("1e-4")  # as a share of the best on offer


def as_decimals(values: ArrayLike) -> Any:
    return np.frompyfunc(Decimal, 1, 1)(np.asarray(values, dtype=np.float64))


def negligible() -> Decimal:
    """A relative size that only the rounding of arbitrary precision explains."""
    return Decimal(10) ** (-getcontext().prec // 2)


def solve_linear(matrix: Decimals, sides: Decimals) -> Decimals:
    """Gauss–Jordan elimination, for each column of `sides`. Leading minors must not vanish."""
    table = np.column_stack([matrix, sides])
    for i in range(len(table)):
        row = table[i, i:] / table[i, i]
        table[:, i:] -= np.outer(table[:, i], row)
        table[i, i:] = row
    return table[:, len(table) :]


def is_affordable(losses: Quadratic) -> bool:
    return losses.form != DIAGONAL and losses.dimension * losses.matrix.shape[2] ** 2 <= MAX_WORK


def beyond_doubles(losses: Quadratic, alphas: Floats) -> Flags:
    """The losses for which a small residual is not enough: rounding picks among flat directions."""
    return np.asarray(losses.ill_conditioned | (has_uneven_scales(losses) & (alphas == 0)))


def has_uneven_scales(losses: Quadratic) -> Flags:
    """Of the singular losses, the only ones in which it matters."""
    if losses.definite.all():
        return ~losses.definite
    smallest = losses.roots.min(axis=1, initial=np.inf, where=losses.roots > 0)
    return np.asarray(~losses.definite & (losses.roots.max(axis=1) > UNEVEN * smallest))


class PrecisePoint(NamedTuple):
    alpha: Decimal
    weights: Decimals


class PreciseLoss:
    ridge = Decimal(0)

    def __init__(self, losses: Quadratic, index: int) -> None:
        self._losses, self._index = losses, index
        if losses.regression:
            self._columns, rows = as_decimals(losses.regression.X).T, losses.regression.rows
            self.curvatures = (self._columns**2).sum(axis=1) / rows
            cutoff = rank_cutoff(min(losses.dimension, rows) + math.isqrt(rows)) ** 2
        else:
            self._hessian = as_decimals(losses.matrix[index])
            if losses.form == FACTOR:
                self._hessian = self._hessian @ self._hessian.T
            self.curvatures, cutoff = self._hessian.diagonal(), rank_cutoff(losses.dimension)
        basis = self._choose_basis(Decimal(0 if losses.definite[index] else cutoff))
        self.core = np.array([self._row(j)[basis] for j in basis]).reshape(len(basis), len(basis))
        if losses.regression:
            self.drive = (
                self._columns[basis] @ as_decimals(losses.regression.y) / losses.regression.rows
            )
        elif losses.centre_is_given:
            self.drive = self.core @ (self.mix @ as_decimals(losses.centre[index]))
        else:
            self.drive = as_decimals(losses.neg_gradient[index])[basis]
        self.neg_gradient = self.drive @ self.mix + Decimal(0)

    def _row(self, j: int) -> Decimals:
        if regression := self._losses.regression:
            return np.asarray(self._columns @ self._columns[j] / regression.rows)
        return np.asarray(self._hessian[j])

    def _choose_basis(self, cutoff: Decimal) -> list[int]:
        """Eliminate one column after another. `mix` becomes C, and `left` what B cannot explain."""
        roots, left = as_decimals(self._losses.roots[self._index]), self.curvatures.copy()
        basis: list[int] = []
        is_open = self._losses.roots[self._index] > 0
        self.mix: Decimals = as_decimals(np.zeros((0, len(roots))))
        while len(open_ones := np.flatnonzero(is_open)):
            shares = left[open_ones] / self.curvatures[open_ones]
            safe = open_ones[shares >= min(SAFE_PIVOT * shares.max(), shares.max())]
            chosen = int(safe[roots[safe].argmax()])
            row = self._row(chosen)
            fresh = np.where(is_open, row - row[basis] @ self.mix, 0) / left[chosen]
            self.mix = np.vstack([self.mix - np.outer(self.mix[:, chosen], fresh), fresh])
            left = left - fresh**2 * left[chosen]
            basis.append(chosen)
            # The rounding of what is left grows with the combination that was taken away.
            reach = roots + roots[basis] @ np.abs(self.mix)
            is_open &= left > max(cutoff, negligible()) * reach**2 / 4
        return basis

    def times(self, weights: Decimals) -> Decimals:
        used = np.flatnonzero(weights)
        return np.asarray(
            self.core @ (self.mix[:, used] @ weights[used]) @ self.mix + self.ridge * weights
        )

    def with_ridge(self, ridge: Decimal) -> "PreciseLoss":
        """For `times`, `curvatures` and `neg_gradient` alone."""
        ridged = copy(self)
        ridged.ridge, ridged.curvatures = ridge, self.curvatures + ridge
        return ridged

    def residual(self, point: PrecisePoint, ratio: float, budget: float) -> float:
        """The conditions of optimality.py, with the grip; and the same on the loss as given."""
        alpha, weights = point
        kink, ridge = alpha * Decimal(ratio), alpha * Decimal(1 - ratio)
        pushed = kink * np.sign(weights) + ridge * weights

        def worst(gradient: Decimals, scales: Decimals) -> float:
            violations = np.where(weights == 0, abs(gradient) - kink, abs(gradient + pushed))
            pairs = zip(violations, scales, strict=True)
            return max((float(b / s) if s else math.inf for b, s in pairs if b > 0), default=0.0)

        losses, index, rounded = self._losses, self._index, weights.astype(np.float64)
        grips = kink + (self.curvatures + ridge) * abs(weights).max()
        roots, seen = losses.roots[index], losses.roots[index] > 0
        extent = roots @ np.abs(rounded) + (losses.gradient_terms[index][seen] / roots[seen]).max()
        as_given = as_decimals(losses.times(rounded, index) - losses.neg_gradient[index])
        found = [
            worst(self.times(weights) - self.neg_gradient, grips),
            worst(as_given, as_decimals(roots * extent)),
        ]
        if budget < math.inf:
            spent = ratio * np.abs(rounded).sum() + (1 - ratio) * (rounded @ rounded) / 2
            excess = spent / (ratio * budget + (1 - ratio) * budget**2 / 2) - 1
            found.append(abs(excess) if alpha > 0 else excess)
        return float(max(found))


@contextmanager
def precisely(losses: Quadratic, index: int) -> Iterator[PreciseLoss]:
    """The loss, and a precision that its range of scales cannot exhaust."""
    decades = 0.0
    for sizes in (losses.roots[index] ** 2, np.abs(losses.centre[index])):
        if sizes.any():
            decades += np.ptp(np.log10(sizes[sizes > 0]))
    with localcontext(Context(prec=160 + 4 * math.ceil(decades))):
        yield PreciseLoss(losses, index)
