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


def row_space(factor: Floats) -> tuple[Floats, Floats]:
    """F's singular values that are not zero, and its right singular vectors as columns.

    L2's optimum lies in the span of F's columns. FᵀF is small, but loses half the digits.
    """
    values, vectors = np.linalg.eigh(factor.T @ factor)
    kept = values > rank_cutoff(len(factor)) * values[-1]
    return np.sqrt(values[kept]), vectors[:, kept]


def _by_the_rows(loss: Quadratic, alphas: Floats) -> Floats:
    """For H = FFᵀ the optimum is F(FᵀF + α)⁻¹z, where Hw* = Fz."""
    factor = loss.matrix[0]
    sizes, vectors = row_space(factor)
    along = loss.pull[0] @ factor @ vectors / sizes**2
    return np.asarray(along / (sizes**2 + alphas[:, None]) @ vectors.T @ factor.T)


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
