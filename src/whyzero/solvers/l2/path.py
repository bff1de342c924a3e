"""The L2 optimum of one loss at many strengths of the penalty."""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.l2.spectrum import spectrum
from whyzero.solvers.optimality import TOLERANCE, path_residuals
from whyzero.solvers.optimum import solve
from whyzero.solvers.quadratic import Quadratic


def l2_path(loss: Quadratic, alphas: Floats) -> Floats:
    """The certified weights of one regression at each alpha, from a single decomposition."""
    curvatures, axes, pulls = spectrum(loss, 0)
    weights: Floats = pulls / (curvatures + alphas[:, None]) @ axes
    for row in np.flatnonzero(path_residuals(loss, L2.l1_ratio, alphas, weights) > TOLERANCE):
        weights[row] = solve(loss, L2, alpha=alphas[row]).weights
    return weights
