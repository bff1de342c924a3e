"""Closed forms, for H a multiple of the identity and centres uniform on [−R, R]², outside the ball.

The centres that land on a point of the boundary then lie along its normal.
"""

import math
from typing import Any

from whyzero.scenarios.distributions import uniform
from whyzero.scenarios.scenario import Scenario


def half_width_if_isotropic(scenario: Scenario, budget: float) -> float | None:
    """R, if these formulas hold for the scenario."""
    a, b, c, (w, h) = scenario.a, scenario.b, scenario.c, scenario.centre
    is_round = a == b and a.is_constant and c.is_constant and c.first == 0
    is_square = w == h and w.second > budget and w == uniform(-w.second, w.second)
    return w.second if is_round and is_square else None


def cone_slope(ratio: Any, budget: Any) -> Any:
    return ratio / (ratio + (1 - ratio) * budget)


def elastic_area(ratio: float, budget: float) -> float:
    """The diamond, and a segment of a circle on each of its sides."""
    turn = math.pi / 2 - 2 * math.atan(cone_slope(ratio, budget))  # of the normal, along one side
    # In a thin segment the exact form would cancel.
    share = (turn - math.sin(turn)) / math.sin(turn / 2) ** 2 if turn > 1e-4 else 2 * turn / 3
    return budget**2 * (2 + share)


def elastic_rate(ratio: float, budget: float, half_width: float) -> float:
    cones = 4 * cone_slope(ratio, budget) * (half_width - budget) ** 2
    return float(cones / (4 * half_width**2 - elastic_area(ratio, budget)))


def lp_area(p: float, budget: float) -> float:
    return 4 * budget**2 * math.exp(2 * math.lgamma(1 + 1 / p) - math.lgamma(1 + 2 / p))


def near_zero_rate(p: float, cut_off: float, budget: float, half_width: float) -> float:
    """The share of optima with a coefficient under ε, for p ≥ 1, but for a sliver of area ε^(p+1).

    Beside each half-axis they come from a strip of width ε, and a wedge up to the normal there.
    """
    if not (1 <= p < math.inf and cut_off < budget / 10):
        return math.nan
    major = budget * (1 - (cut_off / budget) ** p) ** (1 / p)
    slope, reach = (cut_off / major) ** (p - 1), half_width - major
    strips = cut_off * (half_width - (major + p * budget) / (p + 1))
    return float(8 * (strips + slope * reach**2 / 2) / (4 * half_width**2 - lp_area(p, budget)))
