"""`solve`: the certified optimum of each loss under a penalty."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats
from whyzero.errors import SolverError
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.newton import by_newton
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.l1.penalty import L1
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalties import as_penalty
from whyzero.solvers.penalty import Blend, Penalty
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import new_work


@dataclass(frozen=True)
class Solution:
    """For a batch, shapes (n, d), (n,) and (n,); for one loss, (d,) and two numbers."""

    weights: Floats
    alpha: Floats
    residual: Floats


def _one_per_loss(value: ArrayLike, name: str, count: int) -> Floats:
    try:
        values = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number, or one per loss, not {value!r}") from None
    if values.shape not in ((), (count,)):
        raise ValueError(
            f"{name} must be a number or have shape ({count},), one per loss, not {values.shape}"
        )
    if not (values >= 0).all():
        raise ValueError(f"{name} must not be negative or NaN")
    return np.full(count, values)


def solve_with_factors(loss: Quadratic, factors: Factors, penalty: Blend, alpha: float) -> Floats:
    """The weights, for one regression in which no coefficient is free. See factors.py."""
    if factors.are_plain:
        return solve(loss, penalty, alpha=alpha).weights
    ratio = penalty.l1_ratio
    units = factors.units(ratio)
    loss, ridges = loss.rescaled(units), factors.l2 / units**2
    if 0 < ratio < 1 and alpha > 0 and not np.allclose(ridges, 1, rtol=1e-14, atol=0):
        hessian = loss.block(np.arange(loss.dimension)) + np.diag(alpha * (1 - ratio) * ridges)
        loss = Quadratic.as_given(DENSE, hessian, loss.neg_gradient[0], loss.gradient_terms[0])
        penalty, alpha = L1, alpha * ratio
    return solve(loss, penalty, alpha=alpha).weights / units


def solve_glm(glm: Glm, penalty: Blend, alpha: float, start: Floats) -> Solution:
    factors = glm.factors.only(~glm.factors.is_free)

    def minimise(model: Quadratic) -> Floats:
        model.is_newton_model = True
        return solve_with_factors(model, factors, penalty, alpha)

    weights, residual = by_newton(glm, penalty, alpha, minimise, start)
    return Solution(weights, np.asarray(alpha)[()], np.asarray(residual)[()])


def solve(
    losses: Quadratic | Glm,
    penalty: Penalty | str,
    *,
    budget: ArrayLike | None = None,
    alpha: ArrayLike | None = None,
) -> Solution:
    """Minimise each loss within ‖w‖ ≤ budget, or with α times the penalty added to it.

    A zero in the result is exactly 0.0. Where H is singular and nothing binds, the minimiser is
    the smallest in the penalty's norm.

    Parameters
    ----------
    losses
        A `Quadratic`, which is one loss or a batch, or a `Logistic`.
    penalty
        "l1", "l2", an `ElasticNet` or an `Lp`.
    budget, alpha
        Give one of the two, as a number or one for each loss.

    Raises
    ------
    ValueError
        If the penalty has no exact method for such a loss, or if there is no optimum.
    SolverError
        Rather than return an answer whose residual is over 1e-9.
    """
    if not isinstance(losses, Quadratic | Glm):
        raise TypeError(
            f"losses must be a whyzero.Quadratic or Logistic, not {type(losses).__name__}"
        )
    penalty = as_penalty(penalty)
    if (budget is None) == (alpha is None):
        raise ValueError("give exactly one of budget and alpha")
    count = len(losses) if isinstance(losses, Quadratic) else 1
    floors = _one_per_loss(0.0 if alpha is None else alpha, "alpha", count)
    if alpha is not None and np.isinf(floors).any():
        raise ValueError("alpha must be finite")
    if isinstance(losses, Glm):
        if alpha is None or not isinstance(penalty, Blend):
            raise ValueError(
                "a Logistic loss is solved by alpha, under 'l1', 'l2' or an ElasticNet"
            )
        return solve_glm(losses, penalty, float(floors[0]), np.zeros(losses.dimension))

    budgets = _one_per_loss(math.inf if budget is None else budget, "budget", count)
    work = new_work(losses, budgets, floors)
    residuals = np.empty(count)
    penalty.minimise(losses, work, residuals)
    if work.pending.any():
        index = int(work.pending.argmax())
        raise SolverError(
            f"loss {index} of {count} (dimension {losses.dimension}) has no certified "
            f"{penalty.name} answer: its residual is {residuals[index]:.3g}, over {TOLERANCE:g}"
        )
    if losses.batched:
        return Solution(work.weights, work.alpha, residuals)
    return Solution(work.weights[0], work.alpha[0], residuals[0])
