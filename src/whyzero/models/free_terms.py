"""Terms that are never penalised. What they can fit is taken out first, and put back after."""

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers import Quadratic
from whyzero.solvers.kernels.products import DENSE

FLAT = 1e-10  # the variance of a standardised combination that counts as none


class FreeTerms:
    """`axes` turns the free terms into uncorrelated ones of unit size, and drops any repeats.

    `rows` are theirs in the matrix of all terms' mean products, whose diagonal is 1 where `varies`.
    """

    def __init__(self, terms: Ints, rows: Floats, varies: Flags) -> None:
        self.terms, self.axes = terms, np.empty((0, 0))
        if len(terms):
            values, vectors = np.linalg.eigh(rows[:, terms])
            self.axes = vectors[:, values > FLAT] / np.sqrt(values[values > FLAT])
        self._shared = self.axes.T @ rows if len(terms) else rows
        # Whether they leave anything of each term.
        self.leaves_some = varies - (self._shared**2).sum(axis=0) > FLAT if len(terms) else varies

    def taken_out(self, loss: Quadratic) -> Quadratic:
        if not len(self.terms):
            return loss
        matrix, shared, is_left = loss.matrix[0], self._shared, self.leaves_some
        if loss.form == DENSE:
            matrix = (matrix - shared.T @ shared) * np.outer(is_left, is_left)
        else:
            matrix = (matrix - shared.T @ (self.axes.T @ matrix[self.terms])) * is_left[:, None]
        neg_gradient = (loss.neg_gradient[0] - self._own(loss) @ shared) * is_left
        return Quadratic.as_given(loss.form, matrix, neg_gradient, loss.gradient_terms[0])

    def _own(self, loss: Quadratic) -> Floats:
        return np.asarray(loss.neg_gradient[0, self.terms] @ self.axes)

    def making_up_for(self, change: Floats) -> Floats:
        """How the free coefficients answer a change in the others."""
        return -change @ self._shared.T @ self.axes.T

    def put_back(self, loss: Quadratic, coef: Floats) -> Floats:
        """In place, for least squares."""
        if len(self.terms):
            coef[:, self.terms] = self.axes @ self._own(loss) + self.making_up_for(coef)
        return coef
