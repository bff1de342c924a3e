"""First-order methods: a route to the optimum that shares nothing with the exact solvers."""

from collections.abc import Callable

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers import L1, L2, Penalty

Step = Callable[[Floats], Floats]


def iterate(step: Step, start: Floats, count: int) -> Floats:
    """The start and each of `count` steps, as rows."""
    trail = [start]
    for _ in range(count):
        trail.append(step(trail[-1]))
    return np.array(trail)


def shrink(w: Floats, amount: Floats | float) -> Floats:
    """The proximal step for L1."""
    return np.asarray(np.sign(w) * np.maximum(np.abs(w) - amount, 0))


def _onto_diamond(w: Floats, budget: float) -> Floats:
    excess = np.sort(np.abs(w))[::-1].cumsum() - budget
    return shrink(w, max(0.0, (excess / np.arange(1, len(w) + 1)).max()))


def _onto_sphere(w: Floats, budget: float) -> Floats:
    return w * min(1.0, budget / float(np.linalg.norm(w)))


# The nearest point of each ball.
PROJECTIONS: dict[Penalty, Callable[[Floats, float], Floats]] = {
    L1: _onto_diamond,
    L2: _onto_sphere,
}


def adam(
    gradient: Step, start: Floats, rate: float, alpha: float, decoupled: bool, count: int
) -> Floats:
    """Adam, with alpha as an L2 term in the gradient or, if decoupled, as weight decay."""
    trail, mean, square = [start], np.zeros_like(start), np.zeros_like(start)
    for k in range(1, count + 1):
        w = trail[-1]
        slope = gradient(w) + (0 if decoupled else alpha * w)
        mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
        move = mean / (1 - 0.9**k) / (np.sqrt(square / (1 - 0.999**k)) + 1e-8)
        trail.append(w - rate * (move + (alpha * w if decoupled else 0)))
    return np.array(trail)
