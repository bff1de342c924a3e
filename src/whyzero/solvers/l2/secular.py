"""The L2 optimum for a diagonal H: wᵢ = gᵢ / (Hᵢᵢ + α), with α from the secular equation.

1/‖w(α)‖ − 1/λ is concave and rising, so Newton's method from the left climbs to its root without
overshooting. The step is (‖w‖/λ − 1) · ‖w‖² / wᵀ(H + αI)⁻¹w.
"""

import math

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

MAX_STEPS = 200


@kernel_part
def newton_step(square: float, bend: float, budget: float) -> float:
    """The step in α from ‖w‖² and wᵀ(H + αI)⁻¹w, or 0 once w fits the budget."""
    excess = math.sqrt(square) / budget - 1
    return excess * square / bend if excess > 2e-15 else 0.0


@kernel_part
def _shrink(
    curvatures: Floats, neg_gradient: Floats, alpha: float, weights: Floats
) -> tuple[float, float]:
    square = bend = 0.0
    for j in range(len(neg_gradient)):
        inverse = 1 / (curvatures[j] + alpha) if neg_gradient[j] != 0 else 0.0
        weight = neg_gradient[j] * inverse
        weights[j] = weight
        square += weight * weight
        bend += weight * weight * inverse
    return square, bend


@kernel
def shrink_each(curvatures: Floats, neg_gradients: Floats, work: Work) -> None:
    for n in range(len(neg_gradients)):
        if not work.pending[n]:
            continue
        alpha, budget = work.floor[n], work.budget[n]
        for j in range(neg_gradients.shape[1]):  # No single weight may exceed the budget.
            alpha = max(alpha, abs(neg_gradients[n, j]) / budget - curvatures[n, j])
        for _ in range(MAX_STEPS):
            square, bend = _shrink(curvatures[n], neg_gradients[n], alpha, work.weights[n])
            step = newton_step(square, bend, budget)
            if alpha + step == alpha:
                break
            alpha += step
        work.alpha[n] = alpha


def by_secular_equation(losses: Quadratic, work: Work) -> None:
    shrink_each(losses.matrix.reshape(losses.neg_gradient.shape), losses.neg_gradient, work)
