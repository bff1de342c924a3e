"""Terms that are never penalised. What they can fit is taken out first, and put back after."""

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers import Quadratic
from whyzero.solvers.kernels.products import DENSE

FLAT = 1e-10  # the variance of a standardised combination that counts as none


class FreeTerms:
    """`axes` turns the free terms into uncorrelated ones of unit size, and drops any repeats."""

    def __init__(self, loss: Quadratic, terms: Ints) -> None:
        self.terms, self.rest = terms, loss
        self.axes, self._shared, self._own = (
            np.empty((0, 0)),
            np.empty((0, loss.dimension)),
            np.empty(0),
        )
        if not len(terms):
            return
        rows = loss.rows(terms)
        values, vectors = np.linalg.eigh(rows[:, terms])
        self.axes = vectors[:, values > FLAT] / np.sqrt(values[values > FLAT])
        self._shared, self._own = self.axes.T @ rows, loss.neg_gradient[0, terms] @ self.axes
        matrix, is_left = loss.matrix[0], loss.roots[0] ** 2 - (self._shared**2).sum(axis=0) > FLAT
        if loss.form == DENSE:
            matrix = (matrix - self._shared.T @ self._shared) * np.outer(is_left, is_left)
        else:
            matrix = (matrix - self._shared.T @ (self.axes.T @ matrix[terms])) * is_left[:, None]
        neg_gradient = (loss.neg_gradient[0] - self._own @ self._shared) * is_left
        self.rest = Quadratic.as_given(loss.form, matrix, neg_gradient, loss.gradient_terms[0])

    def making_up_for(self, change: Floats) -> Floats:
        """How the free coefficients answer a change in the others."""
        return -change @ self._shared.T @ self.axes.T

    def put_back(self, coef: Floats) -> Floats:
        """In place, for least squares."""
        if len(self.terms):
            coef[:, self.terms] = self.axes @ self._own + self.making_up_for(coef)
        return coef
