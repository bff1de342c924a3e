"""The optimum of a logistic loss under a penalty, by Newton's method.

Each step minimises the loss's quadratic model at w, with the whole penalty, by an exact solver. The
model has the true gradient at w, so a point that it returns unchanged is the true optimum, and the
zeros are that solver's. A step is halved until the objective falls enough.

With no penalty there may be no optimum. The steps then settle on a direction that raises some
margins and lowers none, and such a direction proves that the classes can be separated.
"""

import math
from collections.abc import Callable

import numpy as np

from whyzero.arrays import EPSILON, Floats
from whyzero.errors import SolverError
from whyzero.solvers.logistic.loss import Logistic, row_losses, wrong_chance
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

MOST_STEPS = 1000  # On separable data a step adds about 1 to the margins, and e⁻⁷⁴⁵ is 0.
LEAST_CURVATURE = 1e-6  # beside the row's own pull. A row that is far on the wrong side has none.
DAMPING = 1e-13  # of H's diagonal, which keeps a model definite
SETTLED = 1e-4  # the change of a margin in the last step
LEVEL = 1e-7  # a fall of one margin, beside the rise of another, that counts as none

Minimiser = Callable[[Quadratic], Floats]


class Separable(ValueError):
    """The unpenalised features separate the classes, so the loss falls for ever."""


def _model_optimum(loss: Logistic, weights: Floats, minimise: Minimiser) -> Floats:
    """The model is a weighted regression. What free coefficients can fit is taken out first."""
    margins, free = weights @ loss.columns, loss.is_free
    wrong = wrong_chance(margins)
    roots = np.sqrt(wrong * np.maximum(wrong_chance(-margins), LEAST_CURVATURE))
    # In the column of a row that is fitted to the last digit, everything is 0.
    misses = wrong / np.where(roots > 0, roots, 1)
    held, found = (loss.columns[~free] * roots).T, weights.copy()
    if free.any():
        own = (loss.columns[free] * roots).T
        lengths = np.linalg.norm(own, axis=0) + np.finfo(float).tiny
        both = np.column_stack([held, misses])
        mix = np.linalg.lstsq(own / lengths, both)[0] / lengths[:, None]
        held, misses = held - own @ mix[:, :-1], misses - own @ mix[:, -1]
    if held.shape[1] > loss.rows:
        found[~free] = minimise(Quadratic.from_regression(held, held @ weights[~free] + misses))
    elif held.size:
        hessian = held.T @ held / loss.rows
        hessian[np.diag_indices_from(hessian)] *= 1 + DAMPING
        pull = hessian @ weights[~free] + misses @ held / loss.rows
        size = math.sqrt(np.mean((roots * margins) ** 2 + misses**2))
        found[~free] = minimise(Quadratic.from_moments(hessian, pull, size))
    if free.any():
        found[free] += mix[:, -1] - mix[:, :-1] @ (found - weights)[~free]
    return found


def _separates(rises: Floats) -> bool:
    return bool(rises.max() > SETTLED and rises.min() >= -LEVEL * rises.max())


def by_newton(
    loss: Logistic, penalty: Blend, alpha: float, minimise: Minimiser, start: Floats
) -> tuple[Floats, float]:
    """The optimum and its residual. `minimise` solves a quadratic under this penalty and alpha."""
    ratio, is_free = penalty.l1_ratio, loss.is_free | (alpha == 0)

    def cost(weights: Floats) -> float:
        held = weights[~is_free]
        return alpha * float(ratio * np.abs(held).sum() + (1 - ratio) * (held @ held) / 2)

    def objective(weights: Floats) -> float:
        return float(row_losses(weights @ loss.columns).mean()) + cost(weights)

    weights, idle = start, 0
    best, least_residual = start, math.inf
    for _ in range(MOST_STEPS):
        found = _model_optimum(loss, weights, minimise)
        step, margins = found - weights, weights @ loss.columns
        rises = step @ loss.columns
        if any(_separates(each * is_free @ loss.columns) for each in (step, found)):
            raise Separable(
                "the classes are separable: some weights misplace no row, and the loss falls for "
                "ever as they grow. There is an optimum only with alpha > 0"
            )
        if np.abs(rises).max() < SETTLED:
            [residual], idle = loss.judge(ratio, np.array([alpha]), found[None])[1], idle + 1
            if residual < least_residual:
                best, least_residual = found, float(residual)
            # A step or two more usually gains digits, so the first that would do is not taken.
            if least_residual <= (TOLERANCE if idle > 2 else TOLERANCE / 1000) or idle > 20:
                break
        promised = cost(found) - cost(weights) - np.mean(wrong_chance(margins) * rises)
        before, length = objective(weights) * (1 + 1000 * EPSILON), 1.0
        while length * np.abs(rises).max() > 0.1:  # Over less, the model cannot be far out.
            if objective(weights + length * step) <= before + length * promised / 100:
                break
            length /= 2
        weights = found if length == 1 else weights + length * step
    if least_residual <= TOLERANCE:
        return best + 0.0, least_residual
    raise SolverError(
        f"the logistic loss (dimension {loss.dimension}) has no certified {penalty.name} answer "
        f"at alpha = {alpha:g}: its residual is {least_residual:.3g}, over {TOLERANCE:g}"
    )
