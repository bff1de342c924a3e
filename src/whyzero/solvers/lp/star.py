"""The global optimum on a star in the plane, for 0 < p < 1, by branch and bound.

The first eighth is (major, minor) = ((1 − s)^q, s^q) for s from 0 to ½, with q = 1/p. It bends
inwards, so a piece and its chord enclose a lens outside the ball. If the optimum is on that piece,
the straight way from it to the centre runs downhill through the lens: it ends there, or crosses the
chord. So a piece can be dropped if its lens does not hold the centre, and its chord is nowhere
lower than the best point so far. The others are halved, and Newton's method finishes the finest.
"""

import math

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.lp.eighths import (
    Plane,
    Point,
    across_the_axis,
    downhill,
    mirrored,
    placed,
    plane_of,
    unscaled,
)
from whyzero.solvers.work import Work

FINEST = 1e-6  # a piece's length, as a share of s or of p. The loss on it varies by the square.
DEEPEST = 400  # halvings
BESIDE_THE_TIP = 1e-13
ROUNDING = 1e-11
POLISHING_STEPS = 8


@kernel_part
def _point(s: float, q: float) -> Point:
    return math.exp(q * math.log1p(-s)), s**q


@kernel_part
def _rise(loss: Plane, start: Point, end: Point) -> float:
    """From one point to another. Their own losses could be too large to show it."""
    along, across = downhill(loss, (start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    return along * (start[0] - end[0]) + across * (start[1] - end[1])


@kernel_part
def _least_rise(loss: Plane, best: Point, first: Point, last: Point) -> float:
    """A bound for the piece between two points, if it holds the optimum."""
    dx, dy = last[0] - first[0], last[1] - first[1]
    is_between = first[0] * loss.y >= first[1] * loss.x and last[0] * loss.y <= last[1] * loss.x
    if is_between and dy * (loss.x - first[0]) < dx * (loss.y - first[1]):
        return -math.inf
    along, across = downhill(loss, first[0], first[1])
    fall, bend = (
        along * dx + across * dy,
        loss.a * dx * dx + 2 * loss.c * dx * dy + loss.b * dy * dy,
    )
    if fall >= bend:
        return _rise(loss, best, last)
    share = fall / bend if fall > 0 else 0.0
    return _rise(loss, best, (first[0] + share * dx, first[1] + share * dy))


@kernel_part
def _store(row: Floats, eighth: int, low: float, first: Point, high: float, last: Point) -> None:
    row[0], row[1], row[2], row[3] = eighth, low, first[0], first[1]
    row[4], row[5], row[6] = high, last[0], last[1]


@kernel_part
def _search(loss: Plane, q: float, diagonal: float, pieces: Floats) -> tuple[int, float]:
    """The best eighth, and s there. `pieces` is the stack of those still to be looked at."""
    best, best_eighth, best_s = (1.0, 0.0), 0, 0.0
    for eighth in range(0, 8, 2):
        if _rise(loss, best, placed(1.0, 0.0, eighth)) < 0:
            best, best_eighth = placed(1.0, 0.0, eighth), eighth
    for eighth in range(8):
        _store(pieces[eighth], eighth, 0.0, (1.0, 0.0), 0.5, (diagonal, diagonal))
    count = 8
    while count:
        count -= 1
        row = pieces[count]
        eighth, low, high = int(row[0]), row[1], row[4]
        first, last, own = (row[2], row[3]), (row[5], row[6]), mirrored(loss, eighth)
        seen = mirrored(Plane(0.0, 0.0, 0.0, best[0], best[1]), eighth)
        if not _least_rise(own, (seen.x, seen.y), first, last) < 0:
            continue
        s = (low + high) / 2
        is_finest = high - low <= FINEST * min(s, 1 / q) or s <= 0.5**DEEPEST
        s = _polished(own, q, s) if is_finest else s
        middle = _point(s, q)
        if _rise(own, (seen.x, seen.y), middle) < 0:
            best, best_eighth, best_s = placed(middle[0], middle[1], eighth), eighth, s
        if not is_finest:
            # The half at the lower end goes on top, so that the other is likelier to be dropped.
            rises = _rise(own, first, last) > 0
            _store(pieces[count + rises], eighth, low, first, s, middle)
            _store(pieces[count + 1 - rises], eighth, s, middle, high, last)
            count += 2
    return best_eighth, best_s


@kernel_part
def _polished(loss: Plane, q: float, s: float) -> float:
    """The normal is (t, 1), with t = (s / (1 − s))^(q−1), and downhill must be along it."""
    for _ in range(POLISHING_STEPS):
        major, minor = _point(s, q)
        t, (along, across) = (s / (1 - s)) ** (q - 1), downhill(loss, major, minor)
        bend = loss.a - 2 * t * loss.c + t * t * loss.b
        slope = (bend * q * major - across * (q - 1) * t / s) / (1 - s)
        step = (t * across - along) / slope
        if not (1e-15 * s < abs(step) < s / 2 and slope > 0):
            break
        s += step
    return s


@kernel_part
def _settled(loss: Plane, q: float, eighth: int, s: float) -> tuple[int, float]:
    """Slopes decide what losses cannot: the side of a thin arm, and a tip or a point beside it."""
    for _ in range(2):
        own = mirrored(loss, eighth)
        s = _polished(own, q, s)
        along, across = downhill(own, *_point(s, q))
        if s < BESIDE_THE_TIP and along > 1.001 * s ** (q - 1) * abs(across):
            return eighth, 0.0
        if across >= -ROUNDING * (abs(own.c * own.x) + abs(own.b * own.y)):
            break
        eighth = across_the_axis(eighth)
    return eighth, s


@kernel
def on_star(hessians: Floats, centres: Floats, p: float, work: Work) -> None:
    q, pieces = 1 / p, np.empty((DEEPEST + 64, 7))
    diagonal = 0.5**q
    for n in range(len(centres)):
        if not work.pending[n]:
            continue
        budget = work.budget[n]
        loss = plane_of(hessians[n], centres[n], budget)
        eighth, s = _search(loss, q, diagonal, pieces)
        if s > 0:
            eighth, s = _settled(loss, q, eighth, s)
        found = unscaled(_point(s, q)[0], q * math.log(s), eighth, budget)
        work.weights[n, 0], work.weights[n, 1] = found
