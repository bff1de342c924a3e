"""The Newton steps of secular.py in arbitrary precision.

With H = CᵀGC and Hw* = Cᵀb, the optimum is w = Cᵀy, where (GM + αI)y = b and M = CCᵀ. Multiplied
by M that system is symmetric and definite, even at α = 0, where w is the shortest minimiser.
"""

from decimal import Decimal

import numpy as np

from whyzero.solvers.arbitrary_precision import PreciseLoss, PrecisePoint, negligible, solve_linear
from whyzero.solvers.l2.secular import MAX_STEPS


def precise_optimum(loss: PreciseLoss, budget: float, floor: float) -> PrecisePoint:
    overlap, alpha = loss.mix @ loss.mix.T, Decimal(floor)
    bent, side = overlap @ loss.core @ overlap, overlap @ loss.drive
    for _ in range(MAX_STEPS):
        system = bent + alpha * overlap
        y = solve_linear(system, side)[:, 0]
        square = y @ overlap @ y + Decimal(0)
        excess = square.sqrt() / Decimal(budget) - 1
        if excess <= Decimal("1e-25"):
            break
        alpha += excess * square / (y @ overlap @ solve_linear(system, overlap @ y)[:, 0])
    weights = y @ loss.mix + Decimal(0)
    return PrecisePoint(
        alpha, np.where(abs(weights) > negligible() * abs(weights).max(), weights, 0)
    )
