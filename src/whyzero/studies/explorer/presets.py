"""The explorer's examples, each as the controls that differ from the start."""

import math

BUDGET = 2
ROUND = {"a": 1, "b": 1, "budget": BUDGET}


def false_zero(points: int) -> dict[str, float]:
    """A centre off the h axis, for which the circle's grid still picks (0, λ).

    With no correlation, the true w is zero only if w0 is. The grid picks (0, λ) until w0 reaches
    the value at which the next point ties with it.
    """
    a, b, h0 = 1, 3, 7
    angle = math.pi / 2 / (points - 1)
    w, h = BUDGET * math.sin(angle), BUDGET * math.cos(angle)
    tie = (a * w**2 + b * (h0 - h) ** 2 - b * (h0 - BUDGET) ** 2) / (2 * a * w)
    w0 = min(round(0.7 * tie, 2), h0)
    loss = {"a": a, "b": b, "correlation": 0, "w0": w0, "h0": h0}
    return {**loss, "budget": BUDGET, "grid": 1, "points": points}


def presets(points: int) -> dict[str, dict[str, float]]:
    between_cones: dict[str, float] = {**ROUND, "correlation": 0, "w0": 4, "h0": 5}
    return {
        "false-zero": false_zero(points),
        "l1-miss": between_cones,
        "l2-luck": {**ROUND, "correlation": 0.2, "w0": -1, "h0": 7},
        "star": {**between_cones, "p": 0.5},
    }
