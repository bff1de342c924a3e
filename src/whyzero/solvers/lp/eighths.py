"""A unit ball's boundary in eight alike parts, each running from an axis to a diagonal.

Mirrored onto the first, an eighth has a `major` coordinate that starts at 1 and a `minor` one that
starts at 0. The minor one then keeps all its digits, however small it is. Eighths are numbered
anticlockwise from the positive w axis.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel_part

TINY = float(np.finfo(np.float64).tiny)  # stands for a weight that is smaller still, but not zero
Point = tuple[float, float]


class Plane(NamedTuple):
    """H = [[a, c], [c, b]], and the centre (x, y) in units of the budget."""

    a: float
    b: float
    c: float
    x: float
    y: float


@kernel_part
def _frame(eighth: int) -> tuple[bool, float, float]:
    """Whether h is the major coordinate, and the signs of w and of h."""
    return (eighth + 1) % 4 > 1, -1.0 if 2 <= eighth < 6 else 1.0, -1.0 if eighth >= 4 else 1.0


@kernel_part
def mirrored(loss: Plane, eighth: int) -> Plane:
    swapped, w_sign, h_sign = _frame(eighth)
    c, x, y = w_sign * h_sign * loss.c, w_sign * loss.x, h_sign * loss.y
    return Plane(loss.b, loss.a, c, y, x) if swapped else Plane(loss.a, loss.b, c, x, y)


@kernel_part
def placed(major: float, minor: float, eighth: int) -> Point:
    swapped, w_sign, h_sign = _frame(eighth)
    w, h = (minor, major) if swapped else (major, minor)
    return w_sign * w + 0.0, h_sign * h + 0.0


@kernel_part
def unscaled(major: float, log_minor: float, eighth: int, budget: float) -> Point:
    """A point of the unit ball as weights. Only a logarithm of −∞ gives a zero."""
    minor = max(math.exp(log_minor + math.log(budget)), TINY) if log_minor > -math.inf else 0.0
    return placed(budget * major, minor, eighth)


@kernel_part
def across_the_axis(eighth: int) -> int:
    return (eighth + (1 if eighth % 2 else 7)) % 8


@kernel_part
def downhill(loss: Plane, w: float, h: float) -> Point:
    dx, dy = loss.x - w, loss.y - h
    return loss.a * dx + loss.c * dy, loss.c * dx + loss.b * dy


@kernel_part
def plane_of(hessian: Floats, centre: Floats, budget: float) -> Plane:
    a, b, c = hessian[0, 0], hessian[1, 1], hessian[0, 1]
    return Plane(a, b, c, centre[0] / budget, centre[1] / budget)
