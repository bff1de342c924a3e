"""The handout's exercises: what each gives, and its answer from the solvers."""

from collections.abc import Iterator

import numpy as np

from whyzero.pipeline.files import Row
from whyzero.scenarios.cones import zero_probability
from whyzero.scenarios.scenario import square
from whyzero.solvers import L1, L2, Penalty, Quadratic, solve

BUDGET, HALF_WIDTH = 2.0, 10.0
Exercise = dict[str, float]


def _nearest(penalty: Penalty, *centre: float) -> list[float]:
    """For a round loss, the optimum is the nearest point of the ball."""
    found = solve(Quadratic.diagonal(np.ones(len(centre)), centre), penalty, budget=BUDGET)
    return [*found.weights]


def one_weight(
    curvature: float = 2, alpha: float = 1, far: float = 3, near: float = 0.3
) -> Exercise:
    loss = Quadratic.diagonal([curvature] * 2, [far, near])
    (l1_far, l1_near), (l2_far, l2_near) = (solve(loss, p, alpha=alpha).weights for p in (L1, L2))
    given = {"curvature": curvature, "alpha": alpha, "far": far, "near": near}
    return given | {"l1_far": l1_far, "l1_near": l1_near, "l2_far": l2_far, "l2_near": l2_near}


def two_balls(w0: float = 4, h0: float = 1.5) -> Exercise:
    (l1_w, l1_h), (l2_w, l2_h) = (_nearest(penalty, w0, h0) for penalty in (L1, L2))
    return {"w0": w0, "h0": h0, "l1_w": l1_w, "l1_h": l1_h, "l2_w": l2_w, "l2_h": l2_h}


def cone(w0: float = 6) -> Exercise:
    low, high = 0.0, w0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _nearest(L1, w0, middle)[1] == 0 else (low, middle)
    [share] = zero_probability(np.eye(2)[None], square(HALF_WIDTH), BUDGET)
    allowed = 4 * HALF_WIDTH**2 - 2 * BUDGET**2
    areas = {"allowed_area": allowed, "cone_area": share * allowed / 4}
    return {"w0": w0, "highest": low, "half_width": HALF_WIDTH, "share": share, **areas}


def near_zero(w0: float = 8, h0: float = 0.2, cut_off: float = 0.13) -> Exercise:
    w, h = _nearest(L2, w0, h0)
    return {"w0": w0, "h0": h0, "cut_off": cut_off, "w": w, "h": h, "dist": abs(w * h)}


def three_weights(first: float = 5, second: float = 4, third: float = 1) -> Exercise:
    optimum = _nearest(L1, first, second, third)
    given = {"first": first, "second": second, "third": third, "taken": first - optimum[0]}
    return (
        given
        | {f"optimum_{n}": each for n, each in enumerate(optimum, 1)}
        | {"zeros": optimum.count(0)}
    )


def exercises() -> Iterator[Row]:
    for exercise in (one_weight, two_balls, cone, near_zero, three_weights):
        for name, value in ({"budget": BUDGET} | exercise()).items():
            yield {"exercise": exercise.__name__, "quantity": name, "value": float(value)}
