"""What following a grid asks of a quadratic and of a GLM. Columns must be of about unit size."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np

from whyzero.arrays import Floats, Ints, Singles
from whyzero.errors import SolverError
from whyzero.solvers.factors import Factors, residuals_with_factors
from whyzero.solvers.glm.columns import dense, in_full, is_rounded, is_sparse, times
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.grids.following import NewtonSteps
from whyzero.solvers.grids.gradients import NO_ROWS, NOTHING, ROUNDING, Rows, Smooth
from whyzero.solvers.grids.stops import Steps
from whyzero.solvers.kernels.compiling import address_of
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.optimum import solve_glm, solve_with_factors
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.sparse.following import SparseSteps, fits_in_memory

CLEARLY = 1e-5  # beside the terms of a gradient: more than their rounding, or a near tie
# A dense product gains more from many alphas than is lost when a check fails.
ALPHAS_AT_ONCE, SPARSE_ALPHAS_AT_ONCE = 12, 4
CHEAP_TERMS, SPARE_TERMS = 400, 150


def _or_all(count: int, size: int) -> int:
    """To leave out only a few saves nothing."""
    return count if size > max(CHEAP_TERMS, 1.3 * count) else size


class GridProblem(Protocol):
    @property
    def factors(self) -> Factors: ...

    @property
    def rank(self) -> int:
        """At most."""

    @property
    def alphas_at_once(self) -> int:
        """Between checks of the coefficients that were left out."""

    def candidates(self, needed: int) -> int:
        """How many coefficients to work on, when so many are in use."""

    def only(self, terms: Ints) -> "GridProblem":
        """With every other coefficient held at 0."""

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        """The optimum at an infinite alpha, and the negative gradient there."""

    def steps_from(self, last: Floats, ratio: float, alpha: float) -> Steps:
        """From that optimum on. `alpha` is the next one."""

    def neg_gradients(self, coef: Floats) -> Floats:
        """At each row of coefficients."""

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        """The negative gradients and the residual at each row of coefficients."""

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        """The certified optimum, by the slower methods of `solve`."""


@dataclass(frozen=True)
class OfMoments:
    """No coefficient is free."""

    loss: Quadratic
    factors: Factors
    alphas_at_once = ALPHAS_AT_ONCE

    @property
    def rank(self) -> int:
        return int(self.loss.matrix.shape[2])

    @property
    def _is_wide(self) -> bool:
        return self.loss.dimension > 2 * self.rank + SPARE_TERMS

    def candidates(self, needed: int) -> int:
        size = self.loss.dimension
        return _or_all(needed + SPARE_TERMS, size) if self._is_wide else size

    def only(self, terms: Ints) -> "OfMoments":
        return OfMoments(self.loss.on_terms(terms), self.factors.only(terms))

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        return np.zeros(self.loss.dimension), self.loss.neg_gradient[0]

    def steps_from(self, last: Floats, ratio: float, alpha: float) -> Steps:
        loss, hessian = self.loss, self.loss.matrix[0]
        hessian = hessian if loss.form == DENSE else hessian @ hessian.T
        smooth = Smooth(True, hessian, loss.neg_gradient[0], loss.gradient_terms[0], NO_ROWS)
        return NewtonSteps(smooth, self.factors, self.rank, last, ratio, alpha)

    @cached_property
    def _rounded(self) -> tuple[Singles, float]:
        """F, and by how much a product of a row with a vector of length 1 can then be out."""
        longest, epsilon = float(self.loss.roots.max()), float(np.finfo(np.float32).eps)
        return self.loss.matrix[0].astype(np.float32), (self.rank + 4) * epsilon * longest

    def _rough_gradients(self, coef: Floats) -> tuple[Floats, Floats]:
        """Of a wide loss, in single precision; and a bound on each row's errors."""
        (matrix, error), used = self._rounded, np.flatnonzero(coef.any(axis=0))
        halves = coef[:, used] @ self.loss.matrix[0, used]
        products = times(halves, matrix.T)
        bounds = error * (np.linalg.norm(halves, axis=1))
        return np.subtract(self.loss.neg_gradient, products, out=products), bounds

    def neg_gradients(self, coef: Floats) -> Floats:
        return np.asarray(self.loss.neg_gradient - self.loss.times(coef))

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        """A zero whose gradient is clearly under its kink violates nothing, and needs no digits."""
        if not self._is_wide:
            products = self.loss.times(coef)
            residuals = residuals_with_factors(
                self.loss, self.factors, ratio, alphas, coef, products
            )
            return self.loss.neg_gradient - products, residuals
        neg_gradients, bounds = self._rough_gradients(coef)
        bounds += CLEARLY * self.loss.gradient_terms.max()
        limits = ratio * alphas - bounds / self.factors.l1.min()
        is_safe = np.abs(neg_gradients) < np.outer(limits, self.factors.l1)
        rest = np.flatnonzero(~is_safe.all(axis=0) | coef.any(axis=0))
        loss, own = self.loss.on_terms(rest), coef.take(rest, axis=1)
        neg_gradients[:, rest] = loss.neg_gradient - (products := loss.times(own))
        return neg_gradients, residuals_with_factors(
            loss, self.factors.only(rest), ratio, alphas, own, products
        )

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        return solve_with_factors(self.loss, self.factors, penalty, alpha)


class OfRows(NamedTuple):
    glm: Glm
    start: Floats  # a guess at the origin

    @property
    def factors(self) -> Factors:
        return self.glm.factors

    @property
    def rank(self) -> int:
        return min(self.glm.dimension, self.glm.rows * self.glm.outputs)

    @property
    def alphas_at_once(self) -> int:
        return SPARSE_ALPHAS_AT_ONCE if is_sparse(self.glm.columns) else ALPHAS_AT_ONCE

    def candidates(self, needed: int) -> int:
        spare = 4 * SPARE_TERMS + needed if is_sparse(self.glm.columns) else SPARE_TERMS
        return _or_all(needed + spare, self.glm.dimension)

    def only(self, terms: Ints) -> "OfRows":
        return OfRows(self.glm.only(terms), self.start[terms])

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        coef, free = self.start.copy(), np.flatnonzero(self.factors.is_free)
        if len(free):
            glm = self.glm.only(free)
            part = OfRows(glm.changed(columns=in_full(glm.columns)), self.start[free])
            if part.judge(0.0, np.zeros(1), part.start[None])[1][0] > TOLERANCE / 1000:
                coef[free] = part.surely(penalty, 0.0, part.start)
        return coef, self.glm.products(-self.glm.row_gradients(self.glm.predictors(coef)))

    def steps_from(self, last: Floats, ratio: float, alpha: float) -> Steps:
        if is_sparse(self.glm.columns):
            return SparseSteps(self.glm, partial(self._dense_steps, ratio))
        return self._dense_steps(ratio, last, alpha)

    def _dense_steps(self, ratio: float, last: Floats, alpha: float) -> Steps:
        glm = self.glm.changed(columns=dense(self.glm.columns))
        hessian = glm.hessian(last)
        columns = dense(glm.columns)
        rows = Rows(
            NO_ROWS.columns if is_rounded(columns) else columns,
            columns.view(np.float32) if is_rounded(columns) else NO_ROWS.rounded_columns,
            glm.y,
            glm.row_weights,
            np.atleast_2d(glm.offset),
            *glm.places,
            address_of(glm.loss.gradient_in_place),
            float(ROUNDING * hessian.diagonal().max()),
        )
        smooth = Smooth(False, hessian, NOTHING, NOTHING, rows)
        return NewtonSteps(smooth, glm.factors, self.rank, last, ratio, alpha)

    def neg_gradients(self, coef: Floats) -> Floats:
        return self.glm.neg_gradients(coef)

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        return self.glm.judge(ratio, alphas, coef)

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        """On the coefficients in use, and any that then turn out to be wanted."""
        glm, coef, kinks = self.glm, start.copy(), alpha * penalty.l1_ratio * self.factors.l1
        is_wanted = (start != 0) | (kinks == 0)
        while True:
            part = glm.only(terms := np.flatnonzero(is_wanted))
            if is_sparse(part.columns) and not fits_in_memory(part):
                raise SolverError(
                    f"the sparse loss has no certified {penalty.name} answer at alpha = {alpha:g}, "
                    f"where {part.dimension:,} coefficients are in use. Give a larger alpha"
                )
            part = part.changed(columns=in_full(part.columns))
            if len(terms):
                coef[terms] = solve_glm(part, penalty, alpha, coef[terms]).weights
            excess = np.where(is_wanted, 0, np.abs(glm.neg_gradients(coef[None])[0]) - kinks)
            if not (count := min(np.count_nonzero(excess > 0), CHEAP_TERMS)):
                return coef
            is_wanted[np.argsort(-excess)[:count]] = True
