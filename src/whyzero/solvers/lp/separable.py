"""The optimum of a diagonal loss plus α·Σ|wⱼ|ᵖ, one coefficient at a time.

With x = |w*| and k = α / curvature, a size that is not zero solves

    w + k·p·w^(p−1) = x.

In u = log w the left side is convex, so Newton's method from above cannot pass the largest root.
Below p = 1 that root beats 0 only beyond a threshold, at which the weight jumps.
"""

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.lp.eighths import TINY

MAX_STEPS = 200


def jump(p: float, k: ArrayLike) -> Floats:
    """The least size that is not zero, for p ≤ 1."""
    return np.asarray((2 * (1 - p) * np.asarray(k)) ** (1 / (2 - p)))


def threshold(p: float, k: ArrayLike) -> Floats:
    """The largest centre that gives a zero, for p < 1. Above 1 there is none."""
    return jump(p, k) * (2 - p) / (2 * (1 - p)) if p < 1 else np.zeros_like(k)


def _largest_root(p: float, x: Floats, k: Floats) -> Floats:
    log_push = np.log(k) + np.log(p) - np.log(x)
    u = np.minimum(np.log(x), -log_push / (p - 1)) if p > 1 else np.log(x)
    moving = np.arange(len(u))
    for _ in range(MAX_STEPS):
        own, push = np.exp(u[moving]) / x[moving], np.exp(log_push[moving] + (p - 1) * u[moving])
        excess = own + push - 1
        u[moving] -= excess / (own + (p - 1) * push)
        if not len(moving := moving[np.abs(excess) > 1e-13]):
            break
    return np.asarray(np.maximum(np.exp(u), TINY))


def shrunk(p: float, x: Floats, k: Floats) -> Floats:
    sizes = np.where(x > threshold(p, k), x, 0.0)
    if p > 0:
        pushed = (sizes > 0) & (k > 0)
        sizes[pushed] = _largest_root(p, x[pushed], k[pushed])
    return np.asarray(sizes)


def violation(p: float, x: Floats, k: Floats, sizes: Floats) -> Floats:
    """Of the equation, and of the choice between its root and 0."""
    push = np.exp(np.log(k) + np.log(p) + (p - 1) * np.log(sizes)) if p else 0.0
    excess = (sizes + push - x) / x
    slack = 4 * EPSILON * p * (1 + np.abs(np.log(sizes))) * push / x
    equation = np.where(sizes == TINY, -excess, np.abs(excess) - slack)
    lead = x / threshold(p, k) - 1
    too_small = np.fmax(-lead, 1 - sizes / jump(p, k)) if p < 1 else 0.0
    found = np.where(sizes == 0, lead, np.maximum(equation, too_small))
    return np.where((sizes == 0) & (x == 0), 0.0, np.maximum(found, 0))


def clipped(x: Floats, curvatures: Floats, alphas: Floats) -> Floats:
    """For α‖w‖∞, sizes are cut off at the level t with Σ curvature·(x − t)₊ = α."""
    order = np.argsort(-x, axis=1)
    weights = np.take_along_axis(curvatures, order, axis=1)
    neg_gradients = (weights * np.take_along_axis(x, order, axis=1)).cumsum(axis=1)
    level = np.fmax.reduce(
        (neg_gradients - alphas[:, None]) / weights.cumsum(axis=1), axis=1, initial=0
    )
    return np.asarray(np.minimum(x, level[:, None]))


def clipping_violation(x: Floats, curvatures: Floats, alphas: Floats, sizes: Floats) -> Floats:
    level, neg_gradients = sizes.max(axis=1, keepdims=True), (curvatures * x).sum(axis=1) + TINY
    excess = ((curvatures * (x - sizes)).sum(axis=1) - alphas) / neg_gradients
    astray = (curvatures * np.abs(sizes - np.minimum(x, level))).sum(axis=1) / neg_gradients
    return np.asarray(np.maximum(np.where(level[:, 0] > 0, np.abs(excess), excess), astray))
