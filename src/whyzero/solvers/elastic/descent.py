"""Coordinate descent to the last digits, where the ridge makes that quicker than a factor of H."""

import math

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.l1.pivoting import sweep
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

MIN_DIMENSION = 100
SETTLED = 1e-12  # a sweep's largest change, as a share of the first's
SLOWEST = 0.4  # the mean rate of convergence at which it is given up, after a few sweeps
GRACE = 2


@kernel
def _descend(matrices: Floats, neg_gradients: Floats, ratio: float, work: Work) -> None:
    size = neg_gradients.shape[1]
    correlation, flatness = np.empty(size), np.empty(size)
    for n in range(len(neg_gradients)):
        if not work.pending[n]:
            continue
        matrix, w, alpha = matrices[n], work.weights[n], work.floor[n]
        for j in range(size):
            w[j], correlation[j] = 0.0, neg_gradients[n, j]
            flatness[j] = 1 / (matrix[j, j] + alpha * (1 - ratio))
        first = change = sweep(matrix, alpha * ratio, flatness, correlation, w)
        allowed = first / SLOWEST**GRACE
        while SETTLED * first < change <= allowed:
            change, allowed = (
                sweep(matrix, alpha * ratio, flatness, correlation, w),
                SLOWEST * allowed,
            )
        work.alpha[n] = alpha if change <= SETTLED * first and alpha > 0 else math.nan


def by_descent(losses: Quadratic, work: Work, ratio: float) -> None:
    _descend(losses.matrix, losses.neg_gradient, ratio, work)
