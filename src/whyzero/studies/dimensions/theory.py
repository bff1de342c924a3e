"""Closed forms for L1 with a diagonal H and centres uniform on [−R, R]^d.

The isotropic limits use only arithmetic, so that their claim can pass SymPy symbols through them.
"""

import math
from fractions import Fraction

from whyzero.studies.dimensions.sample import LARGEST_CURVATURE, WEAK_CURVATURE

# The share of each family's curvatures that is weak. The rest are uniform.
WEAK_SHARES = {"equal-importance": 0.0, "weak-feature": 0.5}
HALF = Fraction(1, 2)


def any_zero_probability(dimension: int, budget: float, half_width: float) -> float:
    """P(at least one zero), for H = I and a centre outside the ball. Needs budget ≤ half_width."""
    ratio, harmonic = budget / half_width, math.fsum(1 / k for k in range(1, dimension))
    ball = math.exp(dimension * math.log(ratio) - math.lgamma(dimension + 1))
    no_zero = ball * dimension * (dimension / ratio - harmonic) - ball
    return 1 - no_zero / (1 - ball)


def fixed_budget_non_zeros(dimension: float, budget: float, half_width: float) -> float:
    """The number of non-zeros for H = I and large d."""
    return (2 * dimension * budget / half_width) ** HALF


def relative_budget_zero_share(relative_budget: float) -> float:
    """The limit of the zero share for H = I as d grows."""
    return 1 - relative_budget**HALF


def uneven_zero_share(relative_budget: float, weak_share: float) -> float:
    """The same limit for curvatures h that are uniform or weak.

    With x = α/hR, the budget s fixes α by E[(1 − x)₊²] = s, and the share is E[min(x, 1)].
    """
    from scipy.optimize import brentq  # Slow to import, and not needed to plan a run.

    def means(t: float) -> tuple[float, float]:
        """Of (1 − x)₊² and of min(x, 1), where x is t at the largest curvature."""
        x = min(t * LARGEST_CURVATURE / WEAK_CURVATURE, 1)
        spent, zeros = 1 - t * t + 2 * t * math.log(t), t - t * math.log(t)
        return spent + weak_share * ((1 - x) ** 2 - spent), zeros + weak_share * (x - zeros)

    return means(brentq(lambda t: means(t)[0] - relative_budget, 1e-300, 1, xtol=1e-300))[1]
