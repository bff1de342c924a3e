"""The L2 optimum of one loss at many strengths of the penalty."""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.products import FACTOR
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.l2.row_space import RowSpace
from whyzero.solvers.l2.spectrum import spectrum
from whyzero.solvers.optimality import TOLERANCE, path_residuals
from whyzero.solvers.optimum import solve
from whyzero.solvers.quadratic import Quadratic


def _in_the_row_space(loss: Quadratic, alphas: Floats) -> Floats:
    space = RowSpace(loss.matrix[0])
    return space.turned_back(space.ridge(loss.neg_gradient[0], alphas))


def _by_spectrum(loss: Quadratic, alphas: Floats) -> Floats:
    curvatures, axes, neg_gradients = spectrum(loss, 0)
    return np.asarray(neg_gradients / (curvatures + alphas[:, None]) @ axes)


def l2_path(loss: Quadratic, alphas: Floats) -> Floats:
    """The certified weights of one regression at each alpha, from a single decomposition."""
    weights, left = np.empty((len(alphas), loss.dimension)), np.arange(len(alphas))
    for method in [_in_the_row_space, _by_spectrum] if loss.form == FACTOR else [_by_spectrum]:
        if len(left):
            weights[left] = found = method(loss, alphas[left])
            left = left[path_residuals(loss, L2.l1_ratio, alphas[left], found) > TOLERANCE]
    for row in left:
        weights[row] = solve(loss, L2, alpha=alphas[row]).weights
    return weights
