"""The optimum of a generalised linear model under a penalty, by Newton's method.

Each step minimises the loss's quadratic model at w, with the whole penalty, by an exact solver. The
model has the true gradient at w, so a point that it returns unchanged is the true optimum, and the
zeros are that solver's. A step is halved until the objective falls enough.

With no penalty there may be no optimum. The steps then settle on a direction along which some rows'
losses fall for ever and none rises, and such a direction proves it.
"""

import math
from collections.abc import Callable

import numpy as np

from whyzero.arrays import EPSILON, Floats
from whyzero.errors import SolverError
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

MAX_STEPS = 1000  # On separable data a step moves η by about 1, and e⁻⁷⁴⁵ is 0.
ENOUGH_STEPS = 30  # to show that free terms separate the targets
DAMPING = 1e-13  # of H's diagonal, which keeps a model definite
SETTLED = 1e-4  # the change of η in the last step
SHORT = 0.1  # a change of η over which the model cannot be far out
LEVEL = 1e-7  # a move of one η against its loss, beside that of another with it, that is none

Minimiser = Callable[[Quadratic], Floats]


class Separable(ValueError):
    """The unpenalised features separate the targets, so the loss falls for ever."""


def projected_out(free: Floats, others: Floats) -> tuple[Floats, Floats]:
    """What least squares on the free columns leaves of the others, and its coefficients."""
    if not free.shape[1]:
        return others, np.empty((0, others.shape[1]))
    lengths = np.linalg.norm(free, axis=0) + np.finfo(float).tiny
    slopes = np.linalg.lstsq(free / lengths, others)[0] / lengths[:, None]
    return others - free @ slopes, slopes


def _model_optimum(glm: Glm, coef: Floats, minimise: Minimiser) -> Floats:
    """The model is a weighted regression. What free coefficients can fit is taken out first."""
    (columns, working_residuals), free = glm.as_regression(coef), glm.factors.is_free
    both, slopes = projected_out(columns[free].T, np.vstack([columns[~free], working_residuals]).T)
    X, residuals, found, rows = both[:, :-1], both[:, -1], coef.copy(), len(both)
    if X.shape[1] > rows:
        found[~free] = minimise(Quadratic.from_regression(X, X @ coef[~free] + residuals))
    elif X.size:
        hessian = X.T @ X / rows
        hessian[np.diag_indices_from(hessian)] *= 1 + DAMPING
        neg_gradient = hessian @ coef[~free] + residuals @ X / rows
        size = math.sqrt(np.mean((coef @ columns) ** 2 + residuals**2))
        found[~free] = minimise(Quadratic.from_moments(hessian, neg_gradient, size))
    found[free] += slopes[:, -1] - slopes[:, :-1] @ (found - coef)[~free]
    return found


def _check_bounded(glm: Glm, direction: Floats) -> None:
    gains = glm.loss.gains(glm.y, glm.changes(direction))
    if gains.max() > SETTLED and gains.min() >= -LEVEL * gains.max():
        raise Separable(
            "the targets are separable: some coefficients misplace no row, and the loss falls for "
            "ever as they grow. There is an optimum only if those have a penalty, with alpha > 0"
        )


def step_length(
    glm: Glm, eta: Floats, changes: Floats, penalty_at: Callable[[float], float]
) -> float:
    """By Armijo's rule. `changes` are those of η over the whole step."""
    length, largest = 1.0, np.abs(changes).max()
    if largest > SHORT:
        promised = penalty_at(1) - penalty_at(0) + float(np.vdot(glm.row_gradients(eta), changes))
        before = (glm.value(eta) + penalty_at(0)) * (1 + 1000 * EPSILON)
        while length * largest > SHORT:
            after = glm.value(eta + length * changes) + penalty_at(length)
            if after <= before + length * promised / 100:
                break
            length /= 2
    return length


def by_newton(
    glm: Glm, penalty: Blend, alpha: float, minimise: Minimiser, start: Floats
) -> tuple[Floats, float]:
    """The optimum and its residual. `minimise` solves a quadratic under this penalty and alpha."""
    ratio, is_free = penalty.l1_ratio, glm.factors.is_free | (alpha == 0)
    coef, short_steps = start, 0
    best, least_residual = start, math.inf

    def penalty_at(length: float) -> float:
        return alpha * glm.factors.penalty(ratio, coef + length * step) if alpha else 0.0

    for steps in range(MAX_STEPS):
        eta = glm.predictors(coef)
        found = _model_optimum(glm, coef, minimise)
        step = found - coef
        for direction in (step, found):
            _check_bounded(glm, direction * is_free)
        changes = glm.changes(step)
        # Under a penalty, the η of rows that are fitted to the last digit may drift for ever.
        is_drifting = steps >= ENOUGH_STEPS and not is_free.all()
        if is_drifting or np.abs(glm.loss.gains(glm.y, changes)).max() < SETTLED:
            [residual] = glm.judge(ratio, np.array([alpha]), found[None])[1]
            short_steps += not is_drifting or residual <= TOLERANCE
            if residual < least_residual:
                best, least_residual = found, float(residual)
            # A step or two more usually gains digits, so the first that would do is not taken.
            wanted = TOLERANCE if short_steps > 2 else TOLERANCE / 1000
            if least_residual <= wanted or short_steps > 20:
                break
        length = step_length(glm, eta, changes, penalty_at)
        coef = found if length == 1 else coef + length * step
    if least_residual <= TOLERANCE:
        return best + 0.0, least_residual
    raise SolverError(
        f"the loss (dimension {glm.dimension}) has no certified {penalty.name} answer "
        f"at alpha = {alpha:g}: its residual is {least_residual:.3g}, over {TOLERANCE:g}"
    )
