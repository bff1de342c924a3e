"""A generalised linear model: a loss on weighted rows, and its optimality (KKT) conditions.

    J(w) = Σ vᵢ·loss(yᵢ, ηᵢ),   with η = Xw + offset.

The gradient is Xᵀ(v·loss′), and the Hessian is Xᵀ diag(v·loss″) X.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.columns import Matrix, dense, gram, is_rounded, is_sparse, sizes, times
from whyzero.solvers.losses import LOSSES, Loss
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.quadratic import regression_arrays

CELLS_AT_ONCE, MIN_ROWS_AT_ONCE = 50_000, 256  # so that the work stays in the processor's cache
CELLS_IN_A_GRAM = 250_000
ROUNDED_DAMPING = 1e-5  # of H's diagonal, which keeps it definite in single precision
MIN_CURVATURE = 1e-6  # beside the row's own gradient. A row that is far on the wrong side has none.


@dataclass(frozen=True, repr=False)
class Glm:
    """Its arrays are neither copied nor checked. Coefficients and η may have a row for each alpha.

    Here each column has one coefficient. In classes.py it has several.
    """

    loss: Loss
    columns: Matrix  # Xᵀ
    y: Floats
    row_weights: Floats  # v, which adds up to 1
    offset: Floats
    factors: Factors

    @property
    def dimension(self) -> int:
        return len(self.factors.l1)

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def outputs(self) -> int:
        """How many predictors a row has."""
        return self.offset.size // self.rows

    @property
    def places(self) -> tuple[Ints, Ints]:
        """Each coefficient's predictor, and its column."""
        return np.zeros(self.dimension, np.int64), np.arange(self.dimension)

    @property
    def column_factors(self) -> Factors:
        return self.factors

    def changed(self, **fields: object) -> Self:
        changed = copy(self)
        vars(changed).update(fields)
        return changed

    def with_columns(self, columns: Matrix, factors: Factors) -> "Glm":
        """`factors` has an entry for each column."""
        return self.changed(columns=columns, factors=factors)

    def only(self, terms: Ints) -> Self:
        """With every other coefficient held at 0."""
        if len(terms) == self.dimension:
            return self
        return self.changed(columns=self.columns[terms], factors=self.factors.only(terms))

    def by_column(self, coef: Floats) -> Floats:
        """With the last axis running over the columns."""
        return coef

    def by_coefficient(self, values: Floats) -> Floats:
        """The inverse of `by_column`."""
        return values

    def changes(self, step: Floats) -> Floats:
        """Of η."""
        return times(self.by_column(step), self.columns)

    def products(self, row_values: Floats) -> Floats:
        """Xᵀ times them."""
        return self.by_coefficient(times(row_values, self.columns.T))

    def _sizes(self, row_sizes: Floats) -> Floats:
        """The sum of the sizes of the terms in `products`."""
        return times(row_sizes, sizes(self.columns).T)

    def predictors(self, coef: Floats) -> Floats:
        """η."""
        used = np.flatnonzero(np.atleast_2d(coef).any(axis=0))
        if 2 * len(used) < self.dimension:
            return self.only(used).changes(coef[..., used]) + self.offset
        return self.changes(coef) + self.offset

    def value(self, eta: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return float(self.row_weights @ self.loss.value(self.y, eta))

    def row_gradients(self, eta: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.row_weights * self.loss.gradient(self.y, eta)

    def row_curvatures(self, eta: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.row_weights * self.loss.curvature(self.y, eta)

    def model_curvatures(self, eta: Floats) -> Floats:
        return np.maximum(self.row_curvatures(eta), MIN_CURVATURE * abs(self.row_gradients(eta)))

    def _hessian_at(self, eta: Floats) -> Floats:
        return gram(dense(self.columns), np.sqrt(self.model_curvatures(eta)))

    def hessian(self, coef: Floats) -> Floats:
        parts = self._stretches(max(CELLS_IN_A_GRAM // self.dimension, 4 * self.dimension))
        found = (part._hessian_at(part.predictors(coef)) for part in parts)
        hessian = sum(found, start=next(found))
        if is_rounded(self.columns):
            hessian[np.diag_indices_from(hessian)] *= 1 + ROUNDED_DAMPING
        return hessian

    def as_regression(self, coef: Floats) -> tuple[Floats, Floats]:
        """Zᵀ and r, such that the mean of (r − Z·step)²/2 is the loss's quadratic model there."""
        eta = self.predictors(coef)
        roots = np.sqrt(self.rows * self.model_curvatures(eta))
        # In a row that is fitted to the last digit, everything is 0.
        residuals = -self.rows * self.row_gradients(eta) / np.where(roots > 0, roots, 1)
        return dense(self.columns) * roots, residuals

    def _stretches(self, length: int) -> Iterator[Self]:
        """The same model on so many rows at a time."""
        step = max(length, MIN_ROWS_AT_ONCE)
        if step >= self.rows or is_sparse(self.columns):
            yield self
            return
        for rows in (slice(start, start + step) for start in range(0, self.rows, step)):
            yield self.changed(
                columns=self.columns[:, rows],
                y=self.y[rows],
                row_weights=self.row_weights[rows],
                offset=self.offset[..., rows],
            )

    def neg_gradients(self, coef: Floats) -> Floats:
        """For a row of coefficients at each alpha."""
        parts = self._stretches(CELLS_AT_ONCE // (len(coef) * self.outputs))
        found = (part.products(-part.row_gradients(part.predictors(coef))) for part in parts)
        return sum(found, start=next(found))

    def _gradients(self, coef: Floats, in_full: bool) -> tuple[Floats, Floats]:
        """The negative gradients, and the sum of the sizes of each one's terms.

        A lower bound of that sum is quicker, and is nearly always enough. In full, it also covers
        the zeros, and allows that a row's gradient is the difference of terms as large as its
        curvature, as when a count is fitted well.
        """
        used = np.flatnonzero(coef.any(axis=0) | self.factors.is_free | in_full)
        neg_gradients, terms_of_used = np.zeros(coef.shape), np.zeros((len(coef), len(used)))
        coef = coef[:, used]
        for part in self._stretches(CELLS_AT_ONCE // (len(coef) * self.outputs)):
            in_use = part.only(used)
            eta = in_use.changes(coef) + part.offset
            row_gradients = part.row_gradients(eta)
            neg_gradients -= part.products(row_gradients)
            row_terms = np.abs(row_gradients, out=row_gradients)
            if in_full:
                row_terms = np.maximum(row_terms, part.row_curvatures(eta))
            terms_of_used += in_use._sizes(row_terms)
        terms = np.abs(neg_gradients)
        terms[:, used] = terms_of_used
        return neg_gradients, terms

    def _residuals(
        self, ratio: float, alphas: Floats, coef: Floats, neg_gradients: Floats, terms: Floats
    ) -> Floats:
        kinks = np.outer(ratio * alphas, self.factors.l1)
        # A zero whose gradient is within its kink violates nothing.
        is_safe = (np.abs(neg_gradients) <= kinks) & (coef == 0)
        rest = np.flatnonzero(~is_safe.all(axis=0))
        own, kinks = coef[:, rest], kinks[:, rest]
        ridges = np.outer((1 - ratio) * alphas, self.factors.l2[rest])
        of_penalty = kinks * np.sign(own) + ridges * own
        violations = np.abs(neg_gradients[:, rest] - of_penalty) - kinks * (own == 0)
        shares = np.where(violations <= 0, 0, violations / (terms[:, rest] + np.abs(of_penalty)))
        residuals = shares.max(axis=1, initial=0)
        return np.where(np.isnan(residuals), np.inf, residuals)

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        """The negative gradients, and each answer's worst KKT violation beside its own terms."""
        with np.errstate(all="ignore"):
            neg_gradients, terms = self._gradients(coef, in_full=False)
            residuals = self._residuals(ratio, alphas, coef, neg_gradients, terms)
            if len(again := np.flatnonzero(residuals > TOLERANCE)):
                kinks = np.outer(ratio * alphas[again], self.factors.l1)
                are_safe = (np.abs(neg_gradients[again]) <= kinks) & (coef[again] == 0)
                rest = np.flatnonzero(~are_safe.all(axis=0))
                glm, own = self.only(rest), coef[np.ix_(again, rest)]
                found = glm._gradients(own, in_full=True)
                residuals[again] = glm._residuals(ratio, alphas[again], own, *found)
        return neg_gradients, residuals

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.rows} rows of dimension {self.dimension}>"


class Logistic(Glm):
    """The mean of log(1 + exp(Xw)) − y·Xw, for X as given: no centring, scaling or intercept.

    Parameters
    ----------
    X : shape (n, d)
        The features.
    y : shape (n,)
        The labels, each 0 or 1.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        (features, labels), loss = regression_arrays(X, y), LOSSES["logistic"]
        loss.check(labels)
        rows, size = features.shape
        evenly, columns = np.full(rows, 1 / rows), np.ascontiguousarray(features.T)
        super().__init__(loss, columns, labels, evenly, np.zeros(rows), Factors.plain(size))
