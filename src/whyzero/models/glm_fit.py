"""Fits under any loss of the linear predictor, by Newton steps on the rows."""

from functools import cached_property

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.fit import CELLS_IN_THE_CACHE, NEXT_TO_NO_PENALTY, Fit, Fitted
from whyzero.models.sample import Sample
from whyzero.models.scaling import pool
from whyzero.models.ties import centre_classes, settle_ties, share_evenly
from whyzero.solvers import L1, L2, Quadratic, glm_path
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.classes import glm_of
from whyzero.solvers.glm.columns import dense
from whyzero.solvers.glm.newton import Separable, projected_out
from whyzero.solvers.grids.path import GridPath
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.optimum import solve_glm
from whyzero.solvers.penalty import Blend

ANCHOR = 0.05
# A fold's fit to this many cells is not certified. Its KKT conditions hold to that share of alpha.
MIN_LOOSE_CELLS, LOOSENESS = 100_000, 1e-3


class GlmFit(Fit):
    """The solver's columns are the intercept, the free terms' axes, and then every term."""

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
        self._glm = glm_of(problem.loss, columns, problem.y[rows], weights, offset, factors)

    @cached_property
    def _start(self) -> Floats:
        """With no offset, this intercept is the optimum."""
        glm, outputs = self._glm, self.problem.outputs
        start = np.zeros((*outputs, glm.columns.shape[0]))
        with np.errstate(all="ignore"):
            levels = glm.loss.link(glm.loss.observed(glm.y, outputs) @ glm.row_weights)
            levels = levels - glm.offset @ glm.row_weights
            levels = levels - levels[-1] if outputs else levels
        if self._intercepts and np.isfinite(levels).all():
            start[..., 0] = levels
        return glm.by_coefficient(start)

    def _anchor(self) -> None:
        """Free terms can separate the targets, as a rare level often does.

        Two faint rows for each, one on either side, then hold its coefficient to a finite size.
        Each of several classes gets such rows.
        """
        glm, outputs = self._glm, self.problem.outputs
        labels = np.arange(*outputs) if outputs else np.ones(1)
        anchors = ANCHOR * np.eye(glm.columns.shape[0], self._leading)
        y = labels.repeat(2 * self._leading)
        self.is_anchored, self._glm = (
            True,
            glm.changed(
                columns=np.hstack([dense(glm.columns), *[anchors, -anchors] * len(labels)]),
                y=np.r_[glm.y, y],
                row_weights=np.r_[glm.row_weights, np.full(len(y), 1 / glm.rows / len(labels))],
                offset=np.concatenate([glm.offset, np.zeros((*outputs, len(y)))], axis=-1),
            ),
        )

    def _path(self, penalty: Blend, alphas: Floats, looseness: float = 0.0) -> GridPath:
        try:
            return glm_path(self._glm, penalty, alphas, self._start, looseness)
        except Separable:
            if self.is_anchored or not alphas.all():
                raise
        self._anchor()
        return self._path(penalty, alphas, looseness)

    @cached_property
    def _null(self) -> GridPath:
        return self._path(L1, np.array([np.inf]))

    @property
    def null_gradient(self) -> Floats:
        return self._glm.by_column(self._null.neg_gradients[0])[..., self._leading :]

    @property
    def null_curvature(self) -> float:
        null = self._null.weights[0]
        return float(self._glm.row_curvatures(self._glm.predictors(null)).sum(axis=-1).max())

    def _settled(self, coef: Floats, alphas: Floats, neg_gradients: Floats | None) -> Floats:
        """Among L1's ties. Without the gradients, only those of copies can be seen."""
        by_class = coef.reshape(len(coef), -1, self.size)
        for k in range(by_class.shape[1]):
            if neg_gradients is None:
                share_evenly(by_class[:, k], self.copies)
            else:
                path = GridPath(by_class[:, k], neg_gradients.reshape(by_class.shape)[:, k])
                settle_ties(self.free.rest, alphas, path, TOLERANCE)
        return coef

    def _fitted(self, found: Floats, coef: Floats | None = None) -> Fitted:
        """`found` is by column. `coef` is its last part, or another optimum that predicts alike."""
        leading, solved, free = found[..., : self._leading], found[..., self._leading :], self.free
        coef = solved.copy() if coef is None else coef
        if len(free.terms):
            moved = free.making_up_for(coef - solved)
            coef[..., free.terms] = leading[..., self._intercepts :] @ free.axes.T + moved
        intercepts = leading[..., : self._intercepts].sum(axis=-1)
        if self.problem.outputs:
            intercepts -= intercepts.mean(axis=1, keepdims=True)
            coef[..., free.terms] -= coef[..., free.terms].mean(axis=1, keepdims=True)
        return Fitted(coef, intercepts)

    def _at(self, penalty: Blend, alphas: Floats, looseness: float) -> Fitted:
        path = self._path(penalty, alphas, looseness)
        found = self._glm.by_column(path.weights)
        if self.problem.outputs:
            centre_classes(found[..., self._leading :], penalty)
        if penalty != L1 or not self.penalised.are_plain:
            return self._fitted(found)
        gradients = self._glm.by_column(path.neg_gradients)[..., self._leading :]
        coef = found[..., self._leading :].copy()
        return self._fitted(found, self._settled(coef, alphas, None if looseness else gradients))

    def at(self, penalty: Blend, alphas: Floats) -> Fitted:
        return self._at(penalty, alphas, 0.0)

    def for_validation(self, penalty: Blend, alphas: Floats) -> Fitted:
        is_large = self._glm.rows * self._glm.dimension >= MIN_LOOSE_CELLS
        return self._at(penalty, alphas, LOOSENESS * is_large)

    def _unpenalised(self, columns: Ints) -> Fitted:
        """On these of the solver's columns."""
        found = self._null.weights.copy()
        is_used = np.isin(self._glm.places[1], columns)
        found[:, ~is_used] = 0
        if is_used.any():
            glm, start = self._glm.only(np.flatnonzero(is_used)), found[0, is_used]
            try:
                found[0, is_used] = solve_glm(glm, L2, 0.0, start).weights
            except Separable:
                found[0, is_used] = solve_glm(glm, L2, NEXT_TO_NO_PENALTY, start).weights
        found = self._glm.by_column(found)
        if self.problem.outputs:
            centre_classes(found[..., self._leading :], L2)
        return self._fitted(found)

    def refitted(self, terms: Ints) -> Fitted:
        return self._unpenalised(np.r_[: self._leading, self._leading + terms])

    def plain(self) -> Fitted:
        return self._unpenalised(np.arange(self._intercepts))

    def plain_moments(self) -> tuple[Floats, Floats]:
        rows, problem = self.sample.rows, self.problem
        [eta] = self.predictors(self.plain(), rows)
        residuals = np.atleast_2d(-problem.loss.gradient(problem.y[rows], eta))
        weighted = residuals * self._glm.row_weights[: len(rows)]
        block = self.scaling.standardised(
            pool(problem.X[rows], self.scaling.merges), np.arange(self.size)
        )
        return weighted @ block, (weighted * residuals).sum(axis=1)

    def curvature(self, fitted: Fitted) -> Quadratic:
        """Of several classes, the mean of their own."""
        rows = self.sample.rows
        [eta], y = self.predictors(fitted, rows), self.problem.y[rows]
        roots = np.sqrt(np.atleast_2d(self.problem.loss.curvature(y, eta)).mean(axis=0))
        columns = dense(self._glm.columns)[:, : len(rows)]
        block, zeros = self._weighted((columns * roots).T, 0 * y)
        rest, _ = projected_out(block[:, : self._leading], block[:, self._leading :])
        return Quadratic.of_unit_columns(rest, zeros)
