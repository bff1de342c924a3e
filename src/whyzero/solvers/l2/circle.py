"""The L2 optimum for a budget in the plane, unrolled.

It is Newton's method of secular.py, with w(α) = (adj(H) + αI)Hw* / det(H + αI). Every loss takes
the same number of steps, so that the loop over losses fills vector registers.
"""

import math
from functools import partial

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

WELL_CONDITIONED = 1e-6  # least det(H) / H₀₀H₁₁ that these formulas are trusted with
CANCELLED = 4e-15
CHUNK = 256  # losses side by side; they fit the processor's nearest cache


@kernel
def _on_circle(hessians: Floats, neg_gradients: Floats, steps: int, work: Work) -> None:
    table, places = np.empty((10, CHUNK)), np.empty(CHUNK, np.int64)
    a, b, c, p, q = table[0], table[1], table[2], table[3], table[4]
    budget, alpha, step, x, y = table[5], table[6], table[7], table[8], table[9]
    n = 0
    while n < len(neg_gradients):
        count = 0
        while count < CHUNK and n < len(neg_gradients):
            a[count], b[count], c[count] = hessians[n, 0, 0], hessians[n, 1, 1], hessians[n, 0, 1]
            p[count], q[count], budget[count] = (
                neg_gradients[n, 0],
                neg_gradients[n, 1],
                work.budget[n],
            )
            places[count] = n
            count += work.pending[n]
            n += 1
        for i in range(count):
            steepest = (a[i] + b[i]) / 2 + math.sqrt(((a[i] - b[i]) / 2) ** 2 + c[i] ** 2)
            alpha[i] = max(math.sqrt(p[i] ** 2 + q[i] ** 2) / budget[i] - steepest, 0.0)
            step[i] = 0.0
        for _ in range(steps):
            for i in range(count):
                alpha[i] += step[i]
                first, second = a[i] + alpha[i], b[i] + alpha[i]
                inverse = 1 / (first * second - c[i] ** 2)
                w, h = (
                    (second * p[i] - c[i] * q[i]) * inverse,
                    (first * q[i] - c[i] * p[i]) * inverse,
                )
                square = w * w + h * h
                bend = (second * w * w - 2 * c[i] * w * h + first * h * h) * inverse
                step[i] = square * (math.sqrt(square) - budget[i]) / (bend * budget[i])
                x[i], y[i] = w, h
        for i in range(count):
            settled = abs(x[i] ** 2 + y[i] ** 2 - budget[i] ** 2) < 2e-14 * budget[i] ** 2
            trusted = settled & (a[i] * b[i] - c[i] ** 2 > WELL_CONDITIONED * a[i] * b[i])
            # Two terms that cancel to within their rounding make a zero.
            rounding = CANCELLED * abs(c[i]) / ((a[i] + alpha[i]) * (b[i] + alpha[i]) - c[i] ** 2)
            work.weights[places[i], 0] = x[i] if abs(x[i]) > rounding * abs(q[i]) else 0.0
            work.weights[places[i], 1] = y[i] if abs(y[i]) > rounding * abs(p[i]) else 0.0
            work.alpha[places[i]] = alpha[i] if trusted else math.nan


def _by_newton(losses: Quadratic, work: Work, steps: int) -> None:
    _on_circle(losses.matrix, losses.neg_gradient, steps, work)


# A few steps serve nearly all. Curvatures of very unlike size need many.
on_circle = [partial(_by_newton, steps=steps) for steps in (7, 100)]
