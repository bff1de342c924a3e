"""One loss in the eigenvectors of its Hessian, where L2 acts on each direction alone."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.hessians import rank_cutoff, unit_diagonal
from whyzero.solvers.kernels.products import FACTOR
from whyzero.solvers.l2.secular import shrink_each
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

EVEN_SCALES = 30.0  # greatest ratio of two columns' scales that a plain decomposition is given
RESCUE_RIDGE = 1e-11


class Spectrum(NamedTuple):
    curvatures: Floats  # the eigenvalues that are not zero
    axes: Floats  # their eigenvectors, as rows
    neg_gradients: Floats  # Hw* along each


def _of_uneven(factor: Floats, response: Floats) -> Spectrum:
    """For H = FFᵀ and Hw* = Fz. A Jacobi SVD keeps the digits of the small eigenvalues."""
    from scipy.linalg import lapack  # Slow to import, and seldom needed.

    singular, axes, right, scaling, _, _ = lapack.dgejsv(factor, joba=2)
    singular = singular * scaling[0] / scaling[1]
    return Spectrum(singular**2, axes.T, singular * (response @ right))


def _of_factor(factor: Floats, response: Floats, roots: Floats, even: bool) -> Spectrum:
    scaled = factor if even else factor / np.where(roots > 0, roots, 1)[:, None]
    axes, values, right = np.linalg.svd(scaled, full_matrices=False)
    keep = values > rank_cutoff(len(factor)) * values[0]
    axes, values, along = axes[:, keep], values[keep], right[keep] @ response
    if even:
        return Spectrum(values**2, axes.T, values * along)
    return _of_uneven(roots[:, None] * axes * values, along)


def _of_dense(hessian: Floats, neg_gradient: Floats, even: bool) -> Spectrum:
    scaled, roots = unit_diagonal(hessian)
    values, vectors = np.linalg.eigh(hessian if even else scaled)
    keep = values > rank_cutoff(len(neg_gradient)) * values[-1]
    values, vectors = values[keep], vectors[:, keep]
    if even:
        return Spectrum(values, vectors.T, neg_gradient @ vectors)
    response = (neg_gradient / roots) @ vectors / np.sqrt(values)
    return _of_uneven(roots[:, None] * vectors * np.sqrt(values), response)


def spectrum(losses: Quadratic, index: int) -> Spectrum:
    roots = losses.roots[index]
    even = roots.max() < EVEN_SCALES * roots.min(initial=np.inf, where=roots > 0)
    if losses.form == FACTOR and losses.regression:
        response = losses.regression.y / math.sqrt(losses.regression.rows)
        found = _of_factor(losses.matrix[index], response, roots, even)
    elif losses.form == FACTOR:
        response = np.linalg.lstsq(losses.matrix[index], losses.neg_gradient[index])[0]
        found = _of_factor(losses.matrix[index], response, roots, even)
    else:
        found = _of_dense(losses.matrix[index], losses.neg_gradient[index], even)
    found.axes[:, roots == 0] = 0  # A coefficient that the loss does not involve stays at 0.
    return found


def ridged_spectrum(losses: Quadratic, index: int) -> Spectrum:
    """With a tiny ridge, which keeps any gradient that rounding put on flat directions."""
    neg_gradient = losses.neg_gradient[index]
    if losses.form == FACTOR:
        curvatures, axes, _ = spectrum(losses, index)
        rest = neg_gradient - axes @ neg_gradient @ axes
        rest -= axes @ rest @ axes
        if (length := np.linalg.norm(rest)) > RESCUE_RIDGE * np.abs(neg_gradient).max():
            curvatures, axes = np.append(curvatures, 0.0), np.vstack([axes, rest / length])
    else:
        curvatures, vectors = np.linalg.eigh(losses.matrix[index])
        curvatures, axes = np.maximum(curvatures, 0), vectors.T * (losses.roots[index] > 0)
    ridge = RESCUE_RIDGE * curvatures.max(initial=0) / losses.dimension
    return Spectrum(curvatures + ridge, axes, axes @ neg_gradient)


def by_spectrum(
    losses: Quadratic, work: Work, decompose: Callable[[Quadratic, int], Spectrum] = spectrum
) -> None:
    for index in np.flatnonzero(work.pending).tolist():
        curvatures, axes, neg_gradients = decompose(losses, index)
        row, along = slice(index, index + 1), np.empty((1, len(neg_gradients)))
        one = Work(work.budget[row], work.floor[row], work.pending[row], along, work.alpha[row])
        shrink_each(curvatures[None], neg_gradients[None], one)
        work.weights[index] = along[0] @ axes
