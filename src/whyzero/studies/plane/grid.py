"""The published way to find the optimum in the plane: the best of a few points on the boundary."""

from collections.abc import Callable

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.solvers import L1, L2, Penalty
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.quadratic import Quadratic

# From the share of a quarter's points passed, to the coordinate that rises along it.
SPACING: dict[Penalty, Callable[[Floats], Floats]] = {
    L1: lambda share: share,
    L2: lambda share: np.sin(share * np.pi / 2),
}
CHUNK = 256  # losses searched side by side; they fit the processor's nearest cache


def quadrant(penalty: Penalty, budget: float, points: int) -> Floats:
    """The points with w, h ≥ 0: evenly spaced along the diamond's edge, or in angle."""
    rising = SPACING[penalty](np.linspace(0, 1, points))
    return budget * np.column_stack([rising[::-1], rising])


@kernel
def _best_is_on_axis(
    hessians: Floats, negative_gradients: Floats, points: Floats, on_axis: Flags
) -> None:
    """J(±w, ±h) = ½H₀₀w² + ½H₁₁h² ± H₀₁wh − (±p·w ± q·h) + const, so four points share terms."""
    table = np.empty((7, CHUNK))
    a, b, c, p, q, axis, rest = table[0], table[1], table[2], table[3], table[4], table[5], table[6]
    for start in range(0, len(negative_gradients), CHUNK):
        count = min(CHUNK, len(negative_gradients) - start)
        for i in range(count):
            n = start + i
            a[i], b[i], c[i] = hessians[n, 0, 0] / 2, hessians[n, 1, 1] / 2, hessians[n, 0, 1]
            p[i], q[i] = negative_gradients[n, 0], negative_gradients[n, 1]
            axis[i], rest[i] = np.inf, np.inf
        for k in range(len(points)):
            w, h = points[k, 0], points[k, 1]
            best = axis if k == 0 or k == len(points) - 1 else rest
            for i in range(count):
                cross, along, across = c[i] * (w * h), p[i] * w, q[i] * h
                mirrored = min(cross - abs(along + across), -cross - abs(along - across))
                best[i] = min(best[i], a[i] * (w * w) + b[i] * (h * h) + mirrored)
        for i in range(count):
            on_axis[start + i] = axis[i] <= rest[i]


def grid_zeros(losses: Quadratic, penalty: Penalty, budget: float, points: int) -> Flags:
    """Whether each plane loss is lowest at an axis point, of `points` per quadrant."""
    on_axis = np.empty(len(losses), dtype=np.bool_)
    _best_is_on_axis(losses.matrix, losses.neg_gradient, quadrant(penalty, budget, points), on_axis)
    return on_axis
