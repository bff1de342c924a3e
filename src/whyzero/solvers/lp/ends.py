"""The optimum on the cross (p = 0) and on the square (p = ∞): the best of a few straight lines."""

import numpy as np

from whyzero.arrays import EPSILON, Floats


def on_cross(hessians: Floats, centres: Floats) -> Floats:
    """Each axis has its own minimum, and the loss falls by gradient² / 2·curvature on the way."""
    neg_gradients, curvatures = np.matvec(hessians, centres), np.einsum("nii->ni", hessians)
    kept = (np.abs(neg_gradients) / np.sqrt(curvatures)).argmax(axis=1)
    return np.where(np.arange(2) == kept[:, None], neg_gradients / curvatures, 0.0)


def on_square(hessians: Floats, centres: Floats, budgets: Floats) -> Floats:
    """Of each edge's best point, the optimum is the one where downhill leads outwards."""
    found, best = np.empty_like(centres), np.full(len(centres), -np.inf)
    for major, minor in ((0, 1), (1, 0)):
        own, other, cross = hessians[:, major, major], hessians[:, minor, minor], hessians[:, 0, 1]
        for sign in (1, -1):
            gap = centres[:, major] - sign * budgets
            shift = cross * gap / other
            free = centres[:, minor] + shift
            free[np.abs(free) <= 4 * EPSILON * np.abs(shift)] = 0.0
            along = np.clip(free, -budgets, budgets)
            first, second = own * gap, cross * (centres[:, minor] - along)
            with np.errstate(invalid="ignore"):
                outwards = np.nan_to_num(sign * (first + second) / (abs(first) + abs(second)))
            is_better = outwards > best
            best[is_better] = outwards[is_better]
            found[is_better, major] = sign * budgets[is_better]
            found[is_better, minor] = along[is_better]
    return found
