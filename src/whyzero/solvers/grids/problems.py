"""What following a grid asks of a quadratic and of a GLM. Columns must be of about unit size."""

from typing import NamedTuple, Protocol

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.factors import Factors, residuals_with_factors
from whyzero.solvers.glm.columns import dense
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.grids.gradients import Rows, Smooth
from whyzero.solvers.kernels.compiling import address_of
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.optimum import solve_glm, solve_with_factors
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

NOTHING, NO_TABLE, NO_PLACES = np.empty(0), np.empty((0, 0)), np.empty(0, np.int64)
NO_ROWS = Rows(NOTHING, NOTHING, NO_TABLE, NO_TABLE, NO_TABLE, NO_PLACES, NO_PLACES, 0, 0.0)
CLEARLY = 1e-12  # beside the terms of a gradient, far more than their rounding
CHEAP_COLUMNS = 400
ROUNDING = 1e-14  # of a gradient, beside the curvature


class GridProblem(Protocol):
    @property
    def factors(self) -> Factors: ...

    @property
    def rank(self) -> int:
        """At most."""

    @property
    def cheap_terms(self) -> int:
        """With no more, to leave some out saves nothing."""

    def only(self, terms: Ints) -> "GridProblem":
        """With every other coefficient held at 0."""

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        """The optimum at an infinite alpha, and the negative gradient there."""

    def near(self, coef: Floats, active: Ints) -> tuple[Smooth, Floats]:
        """The loss for the compiled steps, and its Hessian on those coefficients."""

    def neg_gradients(self, coef: Floats) -> Floats:
        """At each row of coefficients."""

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        """The negative gradients and the residual at each row of coefficients."""

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        """The certified optimum, by the slower methods of `solve`."""


class OfMoments(NamedTuple):
    """No coefficient is free."""

    loss: Quadratic
    factors: Factors

    @property
    def rank(self) -> int:
        return int(self.loss.matrix.shape[2])

    @property
    def cheap_terms(self) -> int:
        return 2 * self.rank

    def only(self, terms: Ints) -> "OfMoments":
        loss = self.loss.on_terms(terms)
        if loss.form != DENSE:
            hessian = loss.matrix[0] @ loss.matrix[0].T
            loss = Quadratic.as_given(DENSE, hessian, loss.neg_gradient[0], loss.gradient_terms[0])
        return OfMoments(loss, self.factors.only(terms))

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        return np.zeros(self.loss.dimension), self.loss.neg_gradient[0]

    def near(self, coef: Floats, active: Ints) -> tuple[Smooth, Floats]:
        loss = self.loss
        smooth = Smooth(True, loss.matrix[0], loss.neg_gradient[0], loss.gradient_terms[0], NO_ROWS)
        return smooth, loss.block(active)

    def neg_gradients(self, coef: Floats) -> Floats:
        products = self.loss.times(coef)
        return np.subtract(self.loss.neg_gradient, products, out=products)

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        loss, neg_gradients = self.loss, self.neg_gradients(coef)
        rest = np.arange(loss.dimension)
        if loss.dimension > 2 * self.rank:
            # A zero whose gradient is clearly under its kink violates nothing.
            rounding = CLEARLY * (np.abs(coef).sum(axis=1) + loss.gradient_terms.max())
            limits = ratio * alphas - rounding / self.factors.l1.min()
            is_safe = np.abs(neg_gradients) / self.factors.l1 < limits[:, None]
            rest = np.flatnonzero(~is_safe.all(axis=0) | coef.any(axis=0))
            loss = loss.on_terms(rest)
        products = loss.neg_gradient - neg_gradients.take(rest, axis=1)
        return neg_gradients, residuals_with_factors(
            loss, self.factors.only(rest), ratio, alphas, coef.take(rest, axis=1), products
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
    def cheap_terms(self) -> int:
        return CHEAP_COLUMNS

    def only(self, terms: Ints) -> "OfRows":
        return OfRows(self.glm.only(terms), self.start[terms])

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        coef, free = self.start.copy(), np.flatnonzero(self.factors.is_free)
        if len(free):
            part = self.only(free)
            if part.judge(0.0, np.zeros(1), part.start[None])[1][0] > TOLERANCE / 1000:
                coef[free] = part.surely(penalty, 0.0, part.start)
        return coef, self.glm.products(-self.glm.row_gradients(self.glm.predictors(coef)))

    def near(self, coef: Floats, active: Ints) -> tuple[Smooth, Floats]:
        glm, eta = self.glm, self.glm.predictors(coef)
        curvatures, couplings = glm.row_curvatures(eta), glm.row_couplings(eta)
        rows = Rows(
            glm.y,
            glm.row_weights,
            np.atleast_2d(glm.offset),
            np.atleast_2d(curvatures),
            np.atleast_2d(couplings),
            *glm.places,
            address_of(glm.loss.gradient_in_place),
            float(ROUNDING * curvatures.sum()),
        )
        smooth = Smooth(False, dense(glm.columns), NOTHING, NOTHING, rows)
        return smooth, glm.hessian(active, curvatures, couplings)

    def neg_gradients(self, coef: Floats) -> Floats:
        return self.glm.neg_gradients(coef)

    def judge(self, ratio: float, alphas: Floats, coef: Floats) -> tuple[Floats, Floats]:
        return self.glm.judge(ratio, alphas, coef)

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        return solve_glm(self.glm, penalty, alpha, start).weights
