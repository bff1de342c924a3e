"""A generalised linear model: a loss on weighted rows, and its optimality (KKT) conditions.

    J(w) = Σ vᵢ·loss(yᵢ, ηᵢ),   with η = Xw + offset.

The gradient is Xᵀ(v·loss′), and the Hessian is Xᵀ diag(v·loss″) X.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.losses import LOSSES, Loss
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.quadratic import regression_arrays

CELLS_AT_ONCE, MIN_ROWS_AT_ONCE = 50_000, 256  # so that the work stays in the processor's cache


@dataclass(frozen=True, repr=False)
class Glm:
    """Its arrays are neither copied nor checked."""

    loss: Loss
    columns: Floats  # Xᵀ
    y: Floats
    row_weights: Floats  # v, which adds up to 1
    offset: Floats
    factors: Factors

    @property
    def dimension(self) -> int:
        return len(self.columns)

    @property
    def rows(self) -> int:
        return len(self.y)

    def with_columns(self, columns: Floats, factors: Factors) -> "Glm":
        return Glm(self.loss, columns, self.y, self.row_weights, self.offset, factors)

    def only(self, terms: Ints) -> "Glm":
        """With every other coefficient held at 0."""
        if len(terms) == self.dimension:
            return self
        return self.with_columns(self.columns[terms], self.factors.only(terms))

    def predictors(self, coef: Floats) -> Floats:
        """η, for one set of coefficients or for a row of them at each alpha."""
        used = np.flatnonzero(np.atleast_2d(coef).any(axis=0))
        if 2 * len(used) < self.dimension:
            return np.asarray(coef[..., used] @ self.columns[used] + self.offset)
        return np.asarray(coef @ self.columns + self.offset)

    def value(self, eta: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            return float(self.row_weights @ self.loss.value(self.y, eta))

    def row_gradients(self, eta: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.row_weights * self.loss.gradient(self.y, eta)

    def row_curvatures(self, eta: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return self.row_weights * self.loss.curvature(self.y, eta)

    def neg_gradient(self, coef: Floats) -> Floats:
        return np.asarray(-(self.columns @ self.row_gradients(self.predictors(coef))))

    def _gradients(self, coef: Floats, in_full: bool) -> tuple[Floats, Floats]:
        """The negative gradients, and the sum of the sizes of each one's terms.

        A lower bound of that sum is quicker, and is nearly always enough. In full, it also covers
        the zeros, and allows that a row's gradient is the difference of terms as large as its
        curvature, as when a count is fitted well.
        """
        used = np.flatnonzero(coef.any(axis=0) | self.factors.is_free | in_full)
        neg_gradients, terms_of_used = np.zeros(coef.shape), np.zeros((len(coef), len(used)))
        coef, step = coef[:, used], max(CELLS_AT_ONCE // len(coef), MIN_ROWS_AT_ONCE)
        for rows in (slice(start, start + step) for start in range(0, self.rows, step)):
            y, weights, columns = self.y[rows], self.row_weights[rows], self.columns[used, rows]
            eta = coef @ columns + self.offset[rows]
            row_gradients = weights * self.loss.gradient(y, eta)
            neg_gradients -= row_gradients @ self.columns[:, rows].T
            row_terms = np.abs(row_gradients, out=row_gradients)
            if in_full:
                row_terms = np.maximum(row_terms, weights * self.loss.curvature(y, eta))
            terms_of_used += row_terms @ np.abs(columns, out=columns).T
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
