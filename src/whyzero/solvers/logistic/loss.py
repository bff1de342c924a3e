"""The logistic loss, and its optimality conditions.

With t = ±1 for the label, a row's margin is m = t·xᵀw and its loss is log(1 + e⁻ᵐ). All is worked
out from the margin, so that a row that is fitted well keeps its digits.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.quadratic import regression_arrays

CELLS_AT_ONCE = 250_000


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

    def pulls(self, weights: Floats) -> tuple[Floats, Floats]:
        """For each row of weights, the downhill gradient and the sizes of its terms, added up."""
        pulls, terms = np.zeros((2, *weights.shape))
        used, step = np.flatnonzero(weights.any(axis=0)), max(CELLS_AT_ONCE // len(weights), 1)
        step = min(step, max(CELLS_AT_ONCE // self.dimension, 256))
        for start in range(0, self.rows, step):
            part = self.columns[:, start : start + step]
            wrong = wrong_chance(weights[:, used] @ part[used]) / self.rows
            pulls += wrong @ part.T
            terms += wrong @ np.abs(part).T
        return pulls, terms

    def judge(self, ratio: float, alphas: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The pulls, and each answer's largest breach beside the terms of its own condition."""
        pulls, terms = self.pulls(weights)
        strengths = np.outer(alphas, ~self.is_free)
        pushed = strengths * (ratio * np.sign(weights) + (1 - ratio) * weights)
        breaches = np.abs(pulls - pushed) - ratio * strengths * (weights == 0)
        with np.errstate(all="ignore"):
            shares = np.where(breaches <= 0, 0.0, breaches / (terms + np.abs(pushed)))
        return pulls, np.nan_to_num(shares.max(axis=1), nan=np.inf)

    def __repr__(self) -> str:
        return f"<Logistic: {self.rows} rows of dimension {self.dimension}>"
