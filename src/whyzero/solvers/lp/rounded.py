"""The optimum on a smooth ball in the plane, for 1 < p < ∞.

At a point of the first eighth with r = minor / major, the normal is (1, t), where t = r^(p−1). The
optimum is the one point from which the centre can be seen, and where downhill is along the normal:

    E = downhill_minor − t·downhill_major = 0.

Where the centre can be seen, E's sign says which way the optimum lies. Elsewhere it lies towards
the centre's own direction. Newton's method runs in whichever of r and t is the larger, since the
other is a smooth power of it. That variable is held by its logarithm, which cannot underflow.
"""

import math

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.lp.eighths import (
    Plane,
    Point,
    across_the_axis,
    downhill,
    mirrored,
    plane_of,
    unscaled,
)
from whyzero.solvers.work import Work

MAX_STEPS = 300
SETTLED = 1e-13
CANCELLED = 4 * EPSILON


@kernel_part
def _heading(loss: Plane, major: float, minor: float, t: float) -> tuple[float, bool]:
    """Positive if the optimum lies towards the diagonal; and whether that is E."""
    if (loss.x - major) + t * (loss.y - minor) <= 0:
        return major * loss.y - minor * loss.x, False
    along, across = downhill(loss, major, minor)
    return across - t * along, True


@kernel_part
def _find_eighth(loss: Plane, diagonal: float) -> int:
    eighth = math.floor(math.atan2(loss.y, loss.x) * 4 / math.pi) % 8
    for _ in range(8):
        own = mirrored(loss, eighth)
        if _heading(own, diagonal, diagonal, 1.0)[0] > 0:
            eighth ^= 1
        elif _heading(own, 1.0, 0.0, 0.0)[0] < 0:
            eighth = across_the_axis(eighth)
        else:
            break
    return eighth


@kernel_part
def _in_the_eighth(loss: Plane, p: float) -> Point:
    """The major coordinate, and the logarithm of the minor one."""
    along, across = downhill(loss, 1.0, 0.0)
    terms = abs(loss.c) * (abs(loss.x) + 1) + loss.b * abs(loss.y)
    if loss.x > 1 and across <= CANCELLED * terms:
        return 1.0, -math.inf
    r_power, t_power = (1 / (p - 1), 1.0) if p < 2 else (1.0, p - 1)
    # The first step from the axis, which is exact as the minor coordinate goes to 0.
    guess = across / (along if p < 2 else loss.b)
    low, high, log_z = -math.inf, 0.0, math.log(guess if 0 < guess < 0.9 else 0.9)
    major = 0.0
    for _ in range(MAX_STEPS):
        r, t = math.exp(r_power * log_z), math.exp(t_power * log_z)
        major = math.exp(-math.log1p(r * t) / p)
        minor = r * major
        heading, is_seen = _heading(loss, major, minor, t)
        low, high = (log_z, high) if heading > 0 else (low, log_z)
        # How each changes with log z. The boundary runs at right angles to (1, t).
        d_minor = r_power * minor / (1 + r * t)
        bend = loss.b - 2 * t * loss.c + t * t * loss.a
        share = heading / (bend * d_minor + t_power * t * downhill(loss, major, minor)[0])
        if is_seen and abs(share) * (r_power + t_power) < SETTLED * (1 - log_z):
            break
        step = math.log1p(share) if is_seen and share > -1 else math.nan
        following = log_z + step
        if not low < following < high:
            following = (low + high) / 2 if low > -math.inf else 2 * high - 1
        if following == log_z:
            break
        log_z = following
    return major, r_power * log_z + math.log(major)


@kernel
def on_rounded_ball(hessians: Floats, centres: Floats, p: float, work: Work) -> None:
    diagonal = 0.5 ** (1 / p)
    for n in range(len(centres)):
        if work.pending[n]:
            budget = work.budget[n]
            loss = plane_of(hessians[n], centres[n], budget)
            eighth = _find_eighth(loss, diagonal)
            major, log_minor = _in_the_eighth(mirrored(loss, eighth), p)
            work.weights[n, 0], work.weights[n, 1] = unscaled(major, log_minor, eighth, budget)
