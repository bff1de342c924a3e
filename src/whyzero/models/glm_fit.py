"""Fits under any loss of the linear predictor, by Newton steps on the rows."""

from functools import cached_property

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.fit import CELLS_IN_THE_CACHE, NEXT_TO_NO_PENALTY, Fit, Fitted
from whyzero.models.sample import Sample
from whyzero.models.ties import settle_ties
from whyzero.solvers import L1, L2, Glm, Quadratic, grid_path
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.newton import Separable, projected_out
from whyzero.solvers.grids.path import GridPath
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.optimum import solve_glm
from whyzero.solvers.penalty import Blend

ANCHOR = 0.05


class GlmFit(Fit):
    """The solver's coefficients are the intercept, the free terms' axes, and then every term."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        block, self._block, problem, rows = self._block, None, self.problem, sample.rows
        assert block is not None, "only least squares has moments"
        self._intercepts = int(problem.fit_intercept)
        self._leading = self._intercepts + self.free.axes.shape[1]
        columns = np.empty((self._leading + self.size, len(rows)))
        columns[: self._intercepts] = 1
        columns[self._intercepts : self._leading] = (block[:, self.free.terms] @ self.free.axes).T
        # A few rows at a time, since turning the whole block at once would miss the cache.
        for start in range(0, len(rows), step := max(CELLS_IN_THE_CACHE // self.size, 64)):
            columns[self._leading :, start : start + step] = block[start : start + step].T
        columns[self._leading :][self.free.rest.roots[0] == 0] = 0
        factors = Factors(*(np.r_[np.zeros(self._leading), each] for each in self.penalised))
        weights = (np.ones(len(rows)) if self.weights is None else self.weights) / len(rows)
        offset = problem.offset_of(rows)
        self._glm = Glm(problem.loss, columns, problem.y[rows], weights, offset, factors)

    def _anchor(self) -> None:
        """Free terms can separate the targets, as a rare level often does.

        Two faint rows for each, one on either side, then hold its coefficient to a finite size.
        """
        glm, added = self._glm, np.ones(2 * self._leading)
        anchors = ANCHOR * np.eye(glm.dimension, self._leading)
        self.is_anchored, self._glm = (
            True,
            Glm(
                glm.loss,
                np.hstack([glm.columns, anchors, -anchors]),
                np.r_[glm.y, added],
                np.r_[glm.row_weights, added / glm.rows],
                np.r_[glm.offset, 0 * added],
                glm.factors,
            ),
        )

    def _path(self, penalty: Blend, alphas: Floats) -> GridPath:
        try:
            return grid_path(self._glm, penalty, alphas)
        except Separable:
            if self.is_anchored or not alphas.all():
                raise
        self._anchor()
        return self._path(penalty, alphas)

    @cached_property
    def _null(self) -> GridPath:
        return self._path(L1, np.array([np.inf]))

    @property
    def null_gradient(self) -> Floats:
        return self._null.neg_gradients[0, self._leading :]

    @property
    def null_curvature(self) -> float:
        return float(self._glm.row_curvatures(self._glm.predictors(self._null.weights[0])).sum())

    def _fitted(self, found: Floats, coef: Floats) -> Fitted:
        """`coef` is the last part of `found`, or another optimum with the same predictions."""
        free = self.free
        if len(free.terms):
            moved = free.making_up_for(coef - found[:, self._leading :])
            coef[:, free.terms] = found[:, self._intercepts : self._leading] @ free.axes.T + moved
        return Fitted(coef, found[:, 0] if self._intercepts else np.zeros(len(found)))

    def at(self, penalty: Blend, alphas: Floats) -> Fitted:
        found, neg_gradients = self._path(penalty, alphas)
        coef = found[:, self._leading :].copy()
        if penalty == L1 and self.penalised.are_plain:
            path = GridPath(coef, neg_gradients[:, self._leading :])
            coef = settle_ties(self.free.rest, alphas, path, TOLERANCE)
        return self._fitted(found, coef)

    def refitted(self, terms: Ints) -> Fitted:
        found = self._null.weights.copy()
        if len(terms):
            used = np.r_[: self._leading, self._leading + terms]
            glm = self._glm.only(used)
            try:
                found[0, used] = solve_glm(glm, L2, 0.0, found[0, used]).weights
            except Separable:
                found[0, used] = solve_glm(glm, L2, NEXT_TO_NO_PENALTY, found[0, used]).weights
        return self._fitted(found, found[:, self._leading :].copy())

    def curvature(self, fitted: Fitted) -> Quadratic:
        rows = self.sample.rows
        [eta], y = self.predictors(fitted, rows), self.problem.y[rows]
        roots = np.sqrt(self.problem.loss.curvature(y, eta))
        block, zeros = self._weighted((self._glm.columns[:, : len(rows)] * roots).T, 0 * y)
        rest, _ = projected_out(block[:, : self._leading], block[:, self._leading :])
        return Quadratic.of_unit_columns(rest, zeros)
