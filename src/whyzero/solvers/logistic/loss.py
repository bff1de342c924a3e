"""The logistic loss, and its optimality conditions.

With t = ±1 for the label, a row's margin is m = t·xᵀw and its loss is log(1 + e⁻ᵐ). All is worked
out from the margin, so that a row that is fitted well keeps its digits.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.quadratic import regression_arrays

CELLS_AT_ONCE = 3_000_000


def wrong_chance(margins: Floats) -> Floats:
    """That which the model gives to the other label."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(margins)))


def row_losses(margins: Floats) -> Floats:
    """As np.logaddexp(0, -margins), which is several times slower."""
    return np.asarray(np.log1p(np.exp(-np.abs(margins))) + np.maximum(-margins, 0))


def check_labels(labels: Floats) -> None:
    if len(others := labels[(labels != 0) & (labels != 1)]):
        raise ValueError(f"y must hold only the labels 0 and 1, but has {others[0]:g}")


class Logistic:
    """The mean of log(1 + exp(Xw)) − y·Xw, for X as given: no centring, scaling or intercept.

    Parameters
    ----------
    X : shape (n, d)
        The features.
    y : shape (n,)
        The labels, each 0 or 1.
    """

    columns: Floats  # (d, n): Xᵀ, with each row of X multiplied by its t
    is_free: Flags  # the coefficients that no penalty touches

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        features, labels = regression_arrays(X, y)
        check_labels(labels)
        self.columns = np.multiply(features.T, 2 * labels - 1, order="C")
        self.is_free = np.zeros(len(self.columns), np.bool_)

    @classmethod
    def of_columns(cls, columns: Floats, is_free: Flags) -> Self:
        """From its attributes, which are neither copied nor checked."""
        loss = cls.__new__(cls)
        loss.columns, loss.is_free = columns, is_free
        return loss

    def only(self, terms: Ints) -> Self:
        """With every other coefficient held at 0."""
        if len(terms) == self.dimension:
            return self
        return self.of_columns(self.columns[terms], self.is_free[terms])

    @property
    def dimension(self) -> int:
        return len(self.columns)

    @property
    def rows(self) -> int:
        return int(self.columns.shape[1])

    def curvatures(self, weights: Floats) -> Floats:
        """Of each row, as they enter H = Xᵀ diag(·) X."""
        least = wrong_chance(np.abs(weights @ self.columns))
        return least * (1 - least) / self.rows

    def _wrong_chances(self, weights: Floats) -> Floats:
        """For each row of weights, each row's share of the pull."""
        used = np.flatnonzero(weights.any(axis=0))
        if 2 * len(used) < self.dimension:
            return wrong_chance(weights[:, used] @ self.columns[used]) / self.rows
        return wrong_chance(weights @ self.columns) / self.rows

    def pull(self, weights: Floats) -> Floats:
        """The downhill gradient."""
        return np.asarray(self.columns @ self._wrong_chances(weights[None])[0])

    def judge(self, ratio: float, alphas: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The pulls, and each answer's largest breach beside the terms of its own condition."""
        pulls, residuals = np.empty(weights.shape), np.empty(len(alphas))
        for start in range(0, len(alphas), step := max(CELLS_AT_ONCE // self.rows, 1)):
            part = slice(start, start + step)
            wrong = self._wrong_chances(weights[part])
            np.matmul(wrong, self.columns.T, out=pulls[part])
            # A zero whose pull is under αρ breaches nothing.
            is_safe = (np.abs(pulls[part]) <= ratio * alphas[part, None]) & (weights[part] == 0)
            rest = np.flatnonzero(~is_safe.all(axis=0) | self.is_free)
            own, strengths = weights[part, rest], np.outer(alphas[part], ~self.is_free[rest])
            pushed = strengths * (ratio * np.sign(own) + (1 - ratio) * own)
            breaches = np.abs(pulls[part, rest] - pushed) - ratio * strengths * (own == 0)
            sizes = self.columns[rest]
            terms = wrong @ np.abs(sizes, out=sizes).T + np.abs(pushed)
            with np.errstate(all="ignore"):
                residuals[part] = np.where(breaches <= 0, 0, breaches / terms).max(
                    axis=1, initial=0
                )
        return pulls, np.where(np.isnan(residuals), np.inf, residuals)

    def __repr__(self) -> str:
        return f"<Logistic: {self.rows} rows of dimension {self.dimension}>"
