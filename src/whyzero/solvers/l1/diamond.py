"""The L1 optimum for a budget in the plane: the path's first two pieces, unrolled.

The path runs out along the axis i of the larger gradient to the vertex, and slides from there along
an edge if the other coefficient j then has the larger one. Any other case fails the check.
"""

import math

import numpy as np

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

WELL_CONDITIONED = 1e-6  # least det(H) / H₀₀H₁₁ that these formulas are trusted with


@kernel_part
def _along_the_path(
    own: float, other: float, cross: float, strong: float, weak: float, budget: float
) -> tuple[float, float, float]:
    """wᵢ, wⱼ and α, from Hᵢᵢ, Hⱼⱼ, Hᵢⱼ and the two gradients."""
    sign_i = math.copysign(1.0, strong)
    held, rival = abs(strong) - own * budget, weak - cross * sign_i * budget
    # If wᵢ stops short of the vertex, j's gradient may have the other sign there.
    stops_short = (held < 0) & (own > other)
    sign_j = math.copysign(1.0, weak * own - cross * strong if stops_short else rival)
    shared, rival = cross * sign_i * sign_j, sign_j * rival
    bend = own + other - 2 * shared
    # On the very edge of the vertex's cone, rounding must not tip the optimum off the vertex.
    tipped = rival - held > 4 * EPSILON * (abs(strong) + abs(cross) * budget)
    slide = min((rival - held) / bend, budget) if tipped else 0.0
    # Where little is left for wᵢ, budget − slide would lose its digits.
    little = max((abs(strong) - sign_j * weak + (other - shared) * budget) / bend, 0.0)
    rest = little if 2 * slide > budget else budget - slide
    # The flatter coefficient gives α with the less rounding.
    by_own = abs(strong) - own * rest - shared * slide
    by_other = sign_j * weak - other * slide - shared * rest
    alpha = by_other if (slide > 0) & ((other < own) | (rest == 0)) else by_own
    return sign_i * rest + 0.0, sign_j * slide + 0.0, alpha


@kernel
def _on_diamond(hessians: Floats, neg_gradients: Floats, work: Work) -> None:
    """On flat arrays and with no branch, the first loop fills vector registers."""
    found = np.empty(3 * len(work.alpha))
    for n in range(len(work.alpha)):
        a, c, b = hessians[4 * n], hessians[4 * n + 1], hessians[4 * n + 3]
        p, q = neg_gradients[2 * n], neg_gradients[2 * n + 1]
        swap = abs(q) > abs(p)
        own, other, strong, weak = (b, a, q, p) if swap else (a, b, p, q)
        first, second, alpha = _along_the_path(own, other, c, strong, weak, work.budget[n])
        found[3 * n], found[3 * n + 1] = (second, first) if swap else (first, second)
        found[3 * n + 2] = alpha if a * b - c * c > WELL_CONDITIONED * a * b else math.nan
    for n in range(len(work.alpha)):
        if work.pending[n]:
            work.weights[n, 0], work.weights[n, 1] = found[3 * n], found[3 * n + 1]
            work.alpha[n] = found[3 * n + 2]


def on_diamond(losses: Quadratic, work: Work) -> None:
    _on_diamond(losses.matrix.ravel(), losses.neg_gradient.ravel(), work)
