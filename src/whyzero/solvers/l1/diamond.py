"""The L1 optimum for a budget in the plane: the path's first two pieces, unrolled.

The path runs out along the axis i of the stronger pull to the vertex, and slides from there along
an edge if the other coefficient j then pulls harder. Any other case fails the check.
"""

import math

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

WELL_CONDITIONED = 1e-6  # least det(H) / H₀₀H₁₁ that these formulas are trusted with


@kernel
def _on_diamond(hessians: Floats, pulls: Floats, work: Work) -> None:
    for n in range(len(pulls)):
        if not work.pending[n]:
            continue
        i = int(abs(pulls[n, 1]) > abs(pulls[n, 0]))
        j, budget = 1 - i, work.budget[n]
        own, cross, other = hessians[n, i, i], hessians[n, 0, 1], hessians[n, j, j]
        sign_i = math.copysign(1.0, pulls[n, i])
        held, rival = abs(pulls[n, i]) - own * budget, pulls[n, j] - cross * sign_i * budget
        if held < 0 and own > other:  # wᵢ stops short, and there j may pull the other way.
            rival_sign = pulls[n, j] - cross * pulls[n, i] / own
        else:
            rival_sign = rival
        sign_j = math.copysign(1.0, rival_sign)
        shared, rival = cross * sign_i * sign_j, sign_j * rival
        bend = own + other - 2 * shared
        slide = min(max(rival - held, 0.0) / bend, budget)
        # Not budget − slide, which would lose the digits of a small remainder.
        rest = (abs(pulls[n, i]) - sign_j * pulls[n, j] + (other - shared) * budget) / bend
        rest = max(rest, 0.0) if 2 * slide > budget else budget - slide
        work.weights[n, i], work.weights[n, j] = sign_i * rest + 0.0, sign_j * slide + 0.0
        # The flatter coefficient gives α with the less rounding.
        by_own = abs(pulls[n, i]) - own * rest - shared * slide
        by_other = sign_j * pulls[n, j] - other * slide - shared * rest
        alpha = by_other if (slide > 0) & ((other < own) | (rest == 0)) else by_own
        trusted = own * other - cross * cross > WELL_CONDITIONED * own * other
        work.alpha[n] = alpha if trusted else math.nan


def on_diamond(losses: Quadratic, work: Work) -> None:
    _on_diamond(losses.matrix, losses.pull, work)
