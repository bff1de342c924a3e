"""Fits under least squares, which need only the terms' products and not their rows."""

from functools import cached_property

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.fit import Fit, Fitted
from whyzero.models.sample import Sample
from whyzero.models.scaling import pool
from whyzero.models.ties import Copies, copies_in, settle_ties, share_evenly
from whyzero.solvers import L1, L2, Quadratic, SolverError, grid_path, l1_path, l2_path
from whyzero.solvers.grids.path import GridPath
from whyzero.solvers.kernels.products import DENSE, FACTOR
from whyzero.solvers.l2.row_space import RowSpace
from whyzero.solvers.penalty import Blend

FEW_TERMS = 40  # With no more, the whole exact path is as quick as a grid.
LOST_IN_THE_SQUARE = 1e-6  # an error, beside the variance, that moments are too rough for


class SquaredFit(Fit):
    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.rest = self.free.taken_out(self.least_squares)
        self._forget_the_rows()

    @cached_property
    def copies(self) -> Copies:
        return copies_in(self.rest)

    @property
    def null_gradient(self) -> Floats:
        return np.asarray(self.rest.neg_gradient[0])

    def _with_the_rest(self, coef: Floats) -> Fitted:
        return Fitted(self.free.put_back(self.least_squares, coef), np.full(len(coef), self.mean))

    def _lasso(self, alphas: Floats) -> Floats:
        loss = self.rest
        if not self.penalised.are_plain:
            return grid_path(loss, L1, alphas, self.penalised).weights
        if loss.dimension > FEW_TERMS and alphas.all():
            return settle_ties(loss, alphas, grid_path(loss, L1, alphas))
        coef = l1_path(loss, down_to=alphas.min()).at(alphas)
        return settle_ties(loss, alphas, GridPath(coef, loss.neg_gradient - loss.times(coef)))

    def _ridge(self, alphas: Floats) -> Floats:
        if self.penalised.are_plain:
            return l2_path(self.rest, alphas)
        units = self.penalised.units(L2.l1_ratio)
        return l2_path(self.rest.rescaled(units), alphas) / units

    def _elastic_net(self, penalty: Blend, alphas: Floats) -> Floats:
        """glmnet also standardises the target, or its units would set the balance of the parts."""
        size = (self.problem.standardize and self.deviation) or 1.0
        loss = self.rest.in_units_of(size)
        return size * grid_path(loss, penalty, alphas / size, self.penalised).weights

    def at(self, penalty: Blend, alphas: Floats) -> Fitted:
        if penalty == L1:
            return self._with_the_rest(self._lasso(alphas))
        if penalty == L2:
            return self._with_the_rest(self._ridge(alphas))
        return self._with_the_rest(self._elastic_net(penalty, alphas))

    def refitted(self, terms: Ints) -> Fitted:
        coef = np.zeros((1, self.size))
        if len(terms):
            loss = self.rest.on_terms(terms)
            if loss.form == FACTOR:
                block = loss.block(np.arange(len(terms)))
                loss = Quadratic.as_given(
                    DENSE, block, loss.neg_gradient[0], loss.gradient_terms[0]
                )
            coef[:, terms] = l2_path(loss, np.zeros(1))
        return self._with_the_rest(coef)

    def knots(self, penalty: Blend) -> tuple[Floats, Floats] | None:
        if penalty != L1 or not self.penalised.are_plain:
            return None
        try:
            exact = l1_path(self.rest)
        except SolverError:  # Its end has no penalty, and may be past proving.
            return None
        return exact.alphas, self.free.put_back(
            self.least_squares, share_evenly(exact.weights, self.copies)
        )

    def errors(self, fitted: Fitted, tested: Sample) -> Floats:
        extension, own = tested.extension, self.sample.moments
        if extension and tested.moments is not None and own is not None:
            products = extension.centred(tested.moments, own, self.scaling)
            sides = np.column_stack([fitted.coef / self.scaling.scales, -np.ones(len(fitted.coef))])
            errors = np.einsum("ij,ij->i", sides @ products, sides)
            if (errors > LOST_IN_THE_SQUARE * sides**2 @ products.diagonal()).all():
                return np.asarray(errors)
        return super().errors(fitted, tested)

    def errors_at(self, penalty: Blend, alphas: Floats, tested: Sample) -> Floats:
        """Under L2 a wide table is tested in the axes of its rows, and never turned back."""
        loss = self.rest
        is_wide_ridge = penalty == L2 and loss.form == FACTOR and self.factors.are_plain
        if not (is_wide_ridge and alphas.all() and loss.matrix.any()):
            return super().errors_at(penalty, alphas, tested)
        space = RowSpace(loss.matrix[0])
        coef = space.ridge(loss.neg_gradient[0], alphas)
        block = pool(self.problem.dense_rows(tested.rows), self.scaling.merges)
        block = space.turned(self.scaling.standardised(block, np.arange(self.size)))
        eta = self.mean + coef @ block.T + self.problem.offset_of(tested.rows)
        return self.mean_deviances(eta, tested.rows)

    def curvature(self, fitted: Fitted) -> Quadratic:
        return self.rest
