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

CELLS_AT_ONCE = 3_000_000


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

    def _judge_some(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        eta = self.predictors(coef)
        row_gradients = self.row_gradients(eta)
        neg_gradients = -(row_gradients @ self.columns.T)
        kinks = np.outer(ratio * alphas, self.factors.l1)
        # A zero whose gradient is within its kink violates nothing.
        is_safe = (np.abs(neg_gradients) <= kinks) & (coef == 0)
        rest = np.flatnonzero(~is_safe.all(axis=0) | self.factors.is_free)
        own, kinks = coef[:, rest], kinks[:, rest]
        ridges = np.outer((1 - ratio) * alphas, self.factors.l2[rest])
        of_penalty = kinks * np.sign(own) + ridges * own
        violations = np.abs(neg_gradients[:, rest] - of_penalty) - kinks * (own == 0)

        def beside(row_terms: Floats) -> Floats:
            with np.errstate(all="ignore"):
                shares = violations / (row_terms @ sizes.T + np.abs(of_penalty))
            return np.asarray(np.where(violations <= 0, 0, shares).max(axis=1, initial=0))

        sizes, row_terms = np.abs(self.columns[rest]), np.abs(row_gradients, out=row_gradients)
        residuals = beside(row_terms)
        if not (residuals <= TOLERANCE).all():
            # A row's gradient can be the difference of terms as large as its curvature.
            residuals = beside(np.maximum(row_terms, self.row_curvatures(eta)))
        return neg_gradients, np.where(np.isnan(residuals), np.inf, residuals)

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        """The negative gradients, and each answer's worst KKT violation beside its own terms."""
        step = max(CELLS_AT_ONCE // self.rows, 1)
        parts = [slice(start, start + step) for start in range(0, len(alphas), step)]
        found = [self._judge_some(ratio, alphas[part], coef[part]) for part in parts]
        neg_gradients, residuals = map(np.concatenate, zip(*found, strict=True))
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
