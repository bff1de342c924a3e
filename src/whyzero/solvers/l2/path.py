"""The L2 optimum of one loss at many strengths of the penalty."""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.hessians import rank_cutoff
from whyzero.solvers.kernels.products import FACTOR
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.l2.spectrum import spectrum
from whyzero.solvers.optimality import TOLERANCE, path_residuals
from whyzero.solvers.optimum import solve
from whyzero.solvers.quadratic import Quadratic


def _by_the_rows(loss: Quadratic, alphas: Floats) -> Floats:
    """For H = FFᵀ the optimum is F(FᵀF + α)⁻¹z, where Hw* = Fz. FᵀF is small, but squares F."""
    factor = loss.matrix[0]
    values, vectors = np.linalg.eigh(factor.T @ factor)
    kept = values > rank_cutoff(loss.dimension) * values[-1]
    values, vectors = values[kept], vectors[:, kept]
    along = loss.pull[0] @ factor @ vectors / values
    return np.asarray(along / (values + alphas[:, None]) @ vectors.T @ factor.T)


def _by_spectrum(loss: Quadratic, alphas: Floats) -> Floats:
    curvatures, axes, pulls = spectrum(loss, 0)
    return np.asarray(pulls / (curvatures + alphas[:, None]) @ axes)


def l2_path(loss: Quadratic, alphas: Floats) -> Floats:
    """The certified weights of one regression at each alpha, from a single decomposition."""
    weights, left = np.empty((len(alphas), loss.dimension)), np.arange(len(alphas))
    for method in [_by_the_rows, _by_spectrum] if loss.form == FACTOR else [_by_spectrum]:
        if len(left):
            weights[left] = found = method(loss, alphas[left])
            left = left[path_residuals(loss, L2.l1_ratio, alphas[left], found) > TOLERANCE]
    for row in left:
        weights[row] = solve(loss, L2, alpha=alphas[row]).weights
    return weights
