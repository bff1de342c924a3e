"""A scenario's exact L1 zero rate with no sampling: its probability under each H, averaged."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row, Sheet
from whyzero.scenarios.cones import (
    cones,
    gauss_rule,
    interval,
    margins,
    penalised_zero_probability,
    zero_probability,
)
from whyzero.scenarios.distributions import Distribution
from whyzero.scenarios.scenario import Centre, Scenario, hessians

POINTS = 100_000


def _definite_range(scenario: Scenario, known: Floats) -> tuple[Floats, Floats]:
    """Of the next of a, b and c, given those before it, for which 4ab > c² can still hold."""
    least_product = float(np.clip(0, *scenario.c.quantile([0, 1]))) ** 2 / 4
    if len(known) == 2:
        reach = 2 * np.sqrt(known[0] * known[1])
        return -reach, reach
    other = known[0] if len(known) else scenario.b.quantile([1])
    return least_product / other, np.full(len(other), np.inf)


def _mass(values: Distribution, low: ArrayLike, high: ArrayLike) -> Floats:
    return values.between(np.nextafter(low, np.inf), np.nextafter(high, -np.inf))


def _rule(
    scenario: Scenario, count: int, points: int, graded: bool = False
) -> tuple[Floats, Floats]:
    """Nodes and weights over the first `count` of a, b and c. None straddles the definite edge.

    A graded rule crowds its nodes towards both ends of each range.
    """
    variables = (scenario.a, scenario.b, scenario.c)[:count]
    varying = sum(not values.is_constant for values in variables)
    panels = max(1, round(min(points ** (1 / max(varying, 1)), 4000) / 4))
    rows, weights = np.empty((0, 1)), np.ones(1)
    for values in variables:
        nodes, node_weights = gauss_rule(1, 1) if values.is_constant else gauss_rule(panels, 4)
        if graded and not values.is_constant:
            nodes, node_weights = nodes**2 * (3 - 2 * nodes), node_weights * 6 * nodes * (1 - nodes)
        low, high = _definite_range(scenario, rows)
        mass = _mass(values, low, high)
        added = values.quantile(values.cdf(low)[:, None] + mass[:, None] * nodes).ravel()
        weights = ((weights * mass)[:, None] * node_weights).ravel()
        rows = np.vstack([rows.repeat(len(nodes), axis=1), added])[:, weights > 0]
        weights = weights[weights > 0]
    return rows, weights


def _average(
    scenario: Scenario, probability: Callable[[Floats], Floats], points: int, graded: bool = False
) -> float:
    rows, weights = _rule(scenario, 3, points, graded)
    return float(np.average(probability(hessians(rows)), weights=weights))


def _at_a_fixed_centre(scenario: Scenario, budget: float, points: int) -> float:
    """The probability jumps between 0 and 1 with H, so the last variable is integrated exactly."""
    variables = scenario.a, scenario.b, scenario.c
    last = max(i for i, values in enumerate(variables) if not values.is_constant)
    known, weights = _rule(scenario, last, points)
    low, high = _definite_range(scenario, known)

    def cones_at(value: float) -> Iterator[list[Floats]]:
        rest = [value, *(values.first for values in variables[last + 1 :])]
        rows = np.vstack([known, np.outer(rest, np.ones(len(weights)))])
        return (margins(sides, scenario.centre) for sides in cones(hessians(rows), budget))

    in_cones, step = 0.0, float(np.abs(variables[last].quantile([0.1, 0.9])).max())
    for at_zero, at_step in zip(cones_at(0), cones_at(step), strict=True):  # Margins are linear.
        limits = [((far - near) / step, -near) for near, far in zip(at_zero, at_step, strict=True)]
        start, end = interval(limits)
        inside = _mass(variables[last], np.maximum(low, start), np.minimum(high, end))
        in_cones += float(weights @ inside)
    return float(in_cones / (weights @ _mass(variables[last], low, high)))


def _over_swaps(scenario: Scenario, rate: Callable[[Scenario], float]) -> float:
    """Swapping a and b is the same as swapping w0 and h0."""
    mirrored = replace(scenario, centre=Centre(scenario.centre.h, scenario.centre.w))
    if not scenario.swap or mirrored == scenario:
        return min(max(rate(scenario), 0.0), 1.0)
    return min(max((1 - scenario.swap) * rate(scenario) + scenario.swap * rate(mirrored), 0.0), 1.0)


def plane_l1_rate(scenario: Scenario, budget: float, points: int = POINTS) -> float:
    """On about `points` Hessians, or fewer where the centre needs a rule of its own."""
    kinds = {values.kind for values in scenario.centre}
    shape_varies = not all(values.is_constant for values in (scenario.a, scenario.b, scenario.c))
    if kinds == {"constant"} and shape_varies:
        return _over_swaps(scenario, lambda each: _at_a_fixed_centre(each, budget, points))
    count = points if kinds <= {"uniform", "constant"} else points // 12
    order = 6 if points >= POINTS else 3

    def rate(each: Scenario) -> float:
        return _average(each, lambda H: zero_probability(H, each.centre, budget, order), count)

    return _over_swaps(scenario, rate)


def penalised_l1_rate(scenario: Scenario, alpha: float, points: int = POINTS) -> float:
    """The probability grows like α over the curvature, so the flattest losses give most of it."""

    def rate(each: Scenario) -> float:
        return _average(
            each, lambda H: penalised_zero_probability(H, each.centre, alpha), points, graded=True
        )

    return _over_swaps(scenario, rate)


def predictions(scenarios: list[Scenario], budget: float) -> dict[str, Sheet]:
    """`error` is how far a much coarser rule is from this one."""
    rows: list[Row] = []
    for scenario in scenarios:
        rate, coarse = (plane_l1_rate(scenario, budget, n) for n in (POINTS, POINTS // 10))
        error = float(f"{max(abs(rate - coarse), 1e-8):.1g}")
        rows.append({"scenario": scenario.name, "rate": rate, "error": error})
    return {"predicted": Sheet(rows, digits=8)}
