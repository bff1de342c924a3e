"""The shortest exact fit of a wide regression: w = F(FᵀF)⁻¹z, for H = FFᵀ and Hw* = Fz."""

import math

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.cholesky import Cholesky, factorise, solve_lower, solve_upper
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

MIN_PIVOT = 1e-4  # FᵀF squares the condition number, so rows that nearly depend are passed on.


@kernel
def _solve_if_well_conditioned(matrix: Floats, side: Floats, out: Floats) -> bool:
    factor = Cholesky(np.empty(matrix.shape), np.arange(len(matrix)))
    if not factorise(matrix, factor, MIN_PIVOT):
        return False
    solve_lower(factor, side, len(side))
    solve_upper(factor, side, out, len(side))
    return True


def by_dual(losses: Quadratic, work: Work) -> None:
    assert losses.regression
    features, target, rows = losses.regression
    dual = np.empty(rows)
    solved = _solve_if_well_conditioned(features @ features.T, target.copy(), dual)
    work.weights[0], work.alpha[0] = (dual @ features, 0.0) if solved else (0.0, math.nan)
