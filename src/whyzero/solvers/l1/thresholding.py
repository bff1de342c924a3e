"""The L1 optimum for a diagonal H: |wⱼ| = max(|Hw*|ⱼ − α, 0) / Hⱼⱼ.

For a budget, suppose that all candidates are active and find the α that spends it. That α is never
too high, so each candidate below it is out for good (Michelot's method). α is held as the weakest
active gradient less a remainder, which keeps the digits of a tiny budget.
"""

import math

import numpy as np

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part, vector_part
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work


@vector_part
def _spent(strengths: Floats, rates: Floats, count: int, alpha: float) -> tuple[float, float]:
    """The candidates' norm at this α, and how fast it grows as α falls."""
    norm = growth = 0.0
    for i in range(count):
        norm += (strengths[i] - alpha) * rates[i]
        growth += rates[i]
    return norm, growth


@kernel_part
def _threshold(strengths: Floats, rates: Floats, budget: float) -> tuple[float, float]:
    """The weakest active gradient, and how far α lies below it. The arrays are used up."""
    count, cut = len(strengths), 0.0
    while True:
        kept, weakest = 0, math.inf
        for i in range(count):
            strength = strengths[i]
            strengths[kept], rates[kept] = strength, rates[i]
            kept += strength > cut
            weakest = min(weakest, strength if strength > cut else math.inf)
        count = kept
        norm, growth = _spent(strengths, rates, count, weakest)
        at_a_knot = abs(budget - norm) <= 4 * EPSILON * budget  # A zero there must be 0.0.
        beyond = 0.0 if at_a_knot else (budget - norm) / growth
        if not beyond < 0:
            return weakest, beyond
        cut = max((weakest - beyond) * (1 - 1e-12), weakest)


@kernel
def _threshold_each(curvatures: Floats, neg_gradients: Floats, work: Work) -> None:
    size = neg_gradients.shape[1]
    strengths, rates = np.empty(size), np.empty(size)
    for n in range(len(neg_gradients)):
        if not work.pending[n]:
            continue
        knot, beyond = work.floor[n], 0.0
        if work.budget[n] < math.inf:
            for j in range(size):
                strengths[j], rates[j] = abs(neg_gradients[n, j]), 1 / curvatures[n, j]
            weakest, remainder = _threshold(strengths, rates, work.budget[n])
            if weakest - remainder > knot:
                knot, beyond = weakest, remainder
        for j in range(size):
            lead = abs(neg_gradients[n, j]) - knot
            weight = math.copysign((lead + beyond) / curvatures[n, j], neg_gradients[n, j]) + 0.0
            work.weights[n, j] = weight if (lead >= 0) & (neg_gradients[n, j] != 0) else 0.0
        work.alpha[n] = knot - beyond


def by_thresholding(losses: Quadratic, work: Work) -> None:
    _threshold_each(losses.matrix.reshape(losses.neg_gradient.shape), losses.neg_gradient, work)
