"""Gradient descent on half the mean squared error of the network c + Σ vⱼ·relu(uⱼx + bⱼ).

With r the misses over the number of rows, and sums over the rows in which unit j is on,

    ∂/∂bⱼ = vⱼ·Σr,   ∂/∂uⱼ = vⱼ·Σrx,   ∂/∂vⱼ = uⱼ·Σrx + bⱼ·Σr.

Only u and v are penalised. No sum is reordered, so every processor gives the same digits.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.kernels.compiling import kernel, kernel_part

STEP, FALLING_SHARE = 0.05, 0.25  # The step falls to 0 over that last share of the training.
MIN_DECAYED = 1e-100  # Decay never reaches zero, and underflow must not pass for that.


class Network(NamedTuple):
    u: Floats
    b: Floats
    v: Floats
    c: Floats  # one number

    def at(self, x: Floats) -> Floats:
        return np.asarray(self.c + np.maximum(np.outer(x, self.u) + self.b, 0) @ self.v)


@kernel_part
def _descend(
    net: Network, x: Floats, y: Floats, step: float, misses: Floats, plain: Floats, by_x: Floats
) -> None:
    u, b, v, c = net
    for i in range(len(x)):
        misses[i] = c[0] - y[i]
    for j in range(len(u)):
        slope, bias, height = u[j], b[j], v[j]
        plain[j] = by_x[j] = 0.0
        for i in range(len(x)):
            misses[i] += height * max(slope * x[i] + bias, 0.0)
    for i in range(len(x)):
        here, miss = x[i], misses[i] * step / len(x)
        c[0] -= miss
        for j in range(len(u)):
            felt = miss if u[j] * here + b[j] > 0 else 0.0
            plain[j] += felt
            by_x[j] += felt * here
    for j in range(len(u)):
        slope, bias, height = u[j], b[j], v[j]
        u[j], b[j] = slope - height * by_x[j], bias - height * plain[j]
        v[j] = height - slope * by_x[j] - bias * plain[j]


@kernel_part
def _shrink(weights: Floats, by_l1: float, by_l2: float) -> None:
    """The penalty's proximal step. Its fixed points are those of the whole objective."""
    least, kept = MIN_DECAYED if by_l2 else 0.0, 1 / (1 + by_l2)
    for j in range(len(weights)):
        weights[j] = math.copysign(max((abs(weights[j]) - by_l1) * kept, least), weights[j])


@kernel
def take_steps(
    net: Network, x: Floats, y: Floats, l1: float, l2: float, first: int, last: int, steps: int
) -> None:
    """Those from `first` to `last` of a training of `steps`, in place."""
    misses, plain, by_x = np.empty(len(x)), np.empty(len(net.u)), np.empty(len(net.u))
    for number in range(first, last):
        step = STEP * min(1.0, (1 - number / steps) / FALLING_SHARE)
        _descend(net, x, y, step, misses, plain, by_x)
        _shrink(net.u, step * l1, step * l2)
        _shrink(net.v, step * l1, step * l2)


def objective(net: Network, x: Floats, y: Floats, l1: float, l2: float) -> float:
    weights = np.concatenate([net.u, net.v])
    cost = l1 * np.abs(weights).sum() + l2 * (weights @ weights) / 2
    return float(np.mean((net.at(x) - y) ** 2) / 2 + cost)


def checkpoints(steps: int) -> Ints:
    """Evenly spaced in the logarithm, and then over the falling steps."""
    spaced = np.r_[np.geomspace(1, steps, 60), np.linspace(1 - FALLING_SHARE, 1, 4) * steps]
    return np.unique(spaced.round().astype(np.int64))
