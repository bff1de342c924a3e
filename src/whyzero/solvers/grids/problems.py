"""What following a grid asks of each kind of loss. Columns must be of about unit size."""

from typing import NamedTuple, Protocol

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.grids.slopes import Smooth
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.logistic.loss import Logistic
from whyzero.solvers.optimality import path_residuals
from whyzero.solvers.optimum import solve, solve_logistic
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

NOTHING = np.empty(0)
CLEARLY = 1e-12  # beside the terms of a gradient, far more than their rounding


class Problem(Protocol):
    @property
    def is_free(self) -> Flags: ...

    @property
    def rank(self) -> int:
        """At most."""

    def only(self, terms: Ints) -> "Problem":
        """With every other coefficient held at 0."""

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        """The optimum at an infinite alpha, and the pull there."""

    def near(self, weights: Floats, active: Ints) -> tuple[Smooth, Floats]:
        """The loss for the compiled steps, and its Hessian on those coefficients."""

    def judge(self, ratio: float, alphas: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The pulls and the residual at each row of weights."""

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        """The certified optimum, by the slower methods of `solve`."""


class Squares(NamedTuple):
    loss: Quadratic

    @property
    def is_free(self) -> Flags:
        return np.zeros(self.loss.dimension, np.bool_)

    @property
    def rank(self) -> int:
        return int(self.loss.matrix.shape[2])

    def only(self, terms: Ints) -> "Squares":
        loss = self.loss.on_terms(terms)
        if loss.form != DENSE:
            hessian = loss.matrix[0] @ loss.matrix[0].T
            loss = Quadratic.as_given(DENSE, hessian, loss.pull[0], loss.pull_terms[0])
        return Squares(loss)

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        return np.zeros(self.loss.dimension), self.loss.pull[0]

    def near(self, weights: Floats, active: Ints) -> tuple[Smooth, Floats]:
        loss = self.loss
        smooth = Smooth(False, loss.matrix[0], loss.pull[0], loss.pull_terms[0], NOTHING)
        return smooth, loss.matrix[0][np.ix_(active, active)]

    def judge(self, ratio: float, alphas: Floats, weights: Floats) -> tuple[Floats, Floats]:
        loss, pulls = self.loss, self.loss.times(weights)
        np.subtract(loss.pull, pulls, out=pulls)
        rest = np.arange(loss.dimension)
        if (
            loss.dimension > 2 * self.rank
        ):  # A zero whose pull is clearly under αρ breaches nothing.
            sizes = np.abs(weights).sum(axis=1) + loss.pull_terms.max()
            is_safe = np.abs(pulls) < (ratio * alphas - CLEARLY * sizes)[:, None]
            rest = np.flatnonzero(~is_safe.all(axis=0) | weights.any(axis=0))
            loss = loss.on_terms(rest)
        products = loss.pull - pulls.take(rest, axis=1)
        return pulls, path_residuals(loss, ratio, alphas, weights.take(rest, axis=1), products)

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        return solve(self.loss, penalty, alpha=alpha).weights


class Labels(NamedTuple):
    loss: Logistic

    @property
    def is_free(self) -> Flags:
        return self.loss.is_free

    @property
    def rank(self) -> int:
        return min(self.loss.dimension, self.loss.rows)

    def only(self, terms: Ints) -> "Labels":
        return Labels(self.loss.only(terms))

    def origin(self, penalty: Blend) -> tuple[Floats, Floats]:
        weights, free = np.zeros(self.loss.dimension), np.flatnonzero(self.is_free)
        if len(free):
            weights[free] = self.only(free).surely(penalty, 0.0, weights[free])
        return weights, self.loss.pull(weights)

    def near(self, weights: Floats, active: Ints) -> tuple[Smooth, Floats]:
        curvatures, scaled = self.loss.curvatures(weights), self.loss.columns[active]
        scaled *= np.sqrt(curvatures)
        return Smooth(True, self.loss.columns, NOTHING, NOTHING, curvatures), scaled @ scaled.T

    def judge(self, ratio: float, alphas: Floats, weights: Floats) -> tuple[Floats, Floats]:
        return self.loss.judge(ratio, alphas, weights)

    def surely(self, penalty: Blend, alpha: float, start: Floats) -> Floats:
        return solve_logistic(self.loss, penalty, alpha, start).weights
