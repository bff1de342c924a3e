"""The elastic net through its dual, which has only as many unknowns as H has rank.

Write H = GGᵀ and Hw* = Gy, where G has full column rank. With v = (y − Gᵀw) / α, optimality says

    w(v) = soft(Gv, ρ) / (1 − ρ)   and   αv + Gᵀw(v) = y.

The second is the gradient of a convex function, and linear wherever the same weights are non-zero.
So Newton's method with a line search ends on the exact answer. Nothing is divided by α, and α = 0
gives the minimiser with the least penalty.
"""

import numpy as np

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.hessians import rank_cutoff, unit_diagonal
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

MAX_STEPS, HALVINGS = 500, 40
DAMPING = 1e-13  # for when too few weights span the rank


def _factor(losses: Quadratic, n: int) -> tuple[Floats, Floats]:
    """G and y. The rank is judged on columns of one scale."""
    if losses.form == DENSE:
        scaled, roots = unit_diagonal(losses.matrix[n])
        values, vectors = np.linalg.eigh(scaled)
        kept = values > rank_cutoff(losses.dimension) * values[-1]
        basis, sizes = vectors[:, kept], np.sqrt(values[kept])
    else:
        roots = np.where(losses.roots[n] > 0, losses.roots[n], 1.0)
        vectors, values, _ = np.linalg.svd(losses.matrix[n] / roots[:, None], full_matrices=False)
        kept = values > rank_cutoff(len(values)) * values[0]
        basis, sizes = vectors[:, kept], values[kept]
    return roots[:, None] * basis * sizes, (losses.neg_gradient[n] / roots) @ basis / sizes


def _weights(scores: Floats, ratio: float) -> Floats:
    return np.asarray((scores - np.clip(scores, -ratio, ratio)) / (1 - ratio))


def _step_length(scores: Floats, change: Floats, ratio: float, start: float, rate: float) -> float:
    """Where the slope along the step, start + t·rate + change·w, passes 0."""

    def slope(t: float) -> float:
        return float(start + t * rate + change @ _weights(scores + t * change, ratio))

    high = 1.0
    while slope(high / 2) > 0 and high > EPSILON**2:
        high /= 2
    low = high / 2
    for _ in range(HALVINGS if slope(high) > 0 else 0):
        middle = (low + high) / 2
        low, high = (low, middle) if slope(middle) > 0 else (middle, high)
    return high


def _optimum(factor: Floats, target: Floats, strength: float, ratio: float) -> Floats:
    """In units of v that make G's columns orthonormal, so that α differs from one to the next."""
    G, sizes, turn = np.linalg.svd(factor, full_matrices=False)
    y, alpha = turn @ target / sizes, strength / sizes**2
    v = y * ratio / np.abs(G @ y).max()  # where the first weight is about to enter
    diagonal = np.diag(alpha + DAMPING / (1 - ratio))
    settled = 0
    for _ in range(MAX_STEPS):
        scores = G @ v
        weights = _weights(scores, ratio)
        used = G[weights != 0]
        step = np.linalg.solve(diagonal + used.T @ used / (1 - ratio), y - alpha * v - weights @ G)
        change = G @ step
        if np.array_equal(np.sign(_weights(scores + change, ratio)), np.sign(weights)):
            v, settled = v + step, settled + 1
            if settled == 3:  # The further steps take out the damping and the rounding.
                return np.where(weights != 0, weights + change / (1 - ratio), 0.0)
        else:
            length = _step_length(
                scores, change, ratio, (alpha * v - y) @ step, float((alpha * step) @ step)
            )
            v, settled = v + length * step, 0
    return np.full(len(G), np.nan)


def by_dual(losses: Quadratic, work: Work, ratio: float) -> None:
    for n in np.flatnonzero(work.pending).tolist():
        work.weights[n] = _optimum(*_factor(losses, n), work.floor[n], ratio)
        work.alpha[n] = work.floor[n]
