"""Check that dense Hessians are symmetric and positive semi-definite."""

import math

import numpy as np

from whyzero.arrays import EPSILON, Flags, Floats
from whyzero.solvers.kernels.cholesky import Cholesky, factorise, new_cholesky
from whyzero.solvers.kernels.compiling import kernel, kernel_part

# Faults up to this size, relative to the entries concerned, are taken for the caller's rounding:
# in double precision, and where every entry is a number of single precision.
ROUNDING, SINGLE_ROUNDING = 1e-10, 1e-5
CLEAR_PIVOT = 1e-7


def rank_cutoff(dimension: int) -> float:
    """Eigenvalues below this share of the largest cannot be told from zero."""
    return 4 * dimension * EPSILON


def unit_diagonal(hessians: Floats) -> tuple[Floats, Floats]:
    """Each H as D S D with S of unit diagonal, so that its rank is judged free of units."""
    roots = np.sqrt(np.abs(np.einsum("...ii->...i", hessians)))
    largest = roots.max(axis=-1, keepdims=True)
    roots = np.where(roots > 0, roots, np.where(largest > 0, largest, 1.0))
    return hessians / roots[..., :, None] / roots[..., None, :], roots


@kernel_part
def _symmetrise(matrix: Floats) -> bool:
    """Whether it is symmetric but for the rounding of doubles. If not, it is left as it was."""
    differs = False
    for i in range(len(matrix)):
        for j in range(i):
            gap = abs(matrix[i, j] - matrix[j, i])
            if gap > 0:
                if gap > ROUNDING * math.sqrt(abs(matrix[i, i] * matrix[j, j])):
                    return False
                differs = True
    if differs:
        for i in range(len(matrix)):
            for j in range(i):
                matrix[i, j] = matrix[j, i] = (matrix[i, j] + matrix[j, i]) / 2
    return True


@kernel
def _flag_clearly_definite(hessians: Floats, factor: Cholesky, clear: Flags) -> None:
    """Those that are symmetric, with Cholesky pivots well above rounding."""
    size = hessians.shape[1]
    for n in range(len(hessians)):
        if size == 2:  # Unrolled, for the plane.
            a, b, c = hessians[n, 0, 0], hessians[n, 1, 1], hessians[n, 0, 1]
            definite = (a > 0) & (b > 0) & (a * b - c * c > CLEAR_PIVOT * a * b)
            clear[n] = definite & (c == hessians[n, 1, 0])
            continue
        clear[n] = _symmetrise(hessians[n]) and factorise(hessians[n], factor, CLEAR_PIVOT)


def _without_rounded_directions(scaled: Floats) -> Floats:
    """Eigenvalues that are no larger than the most negative one, give or take, become zero."""
    values, vectors = np.linalg.eigh(scaled)
    kept = values > -4 * values[0]
    factor = vectors[:, kept] * np.sqrt(values[kept]) * (scaled.diagonal() > 0)[:, None]
    return np.asarray(factor @ factor.T)


def check_hessians(hessians: Floats) -> Flags:
    """Mend faults of rounding in place, and say which are definite. Raises if any is no Hessian."""
    count, size, _ = hessians.shape
    definite = np.empty(count, dtype=np.bool_)
    _flag_clearly_definite(hessians, new_cholesky(size), definite)
    if definite.all():
        return definite

    doubtful = np.flatnonzero(~definite)
    given = hessians[doubtful]
    with np.errstate(over="ignore"):
        single = (given == given.astype(np.float32)).all(axis=(1, 2))
    slack = np.where(single, SINGLE_ROUNDING, ROUNDING)
    scaled, roots = unit_diagonal(given)
    if (asymmetric := np.abs(scaled - scaled.mT).max(axis=(1, 2)) > slack).any():
        raise ValueError(f"the Hessian of loss {doubtful[asymmetric][0]} is not symmetric")
    hessians[doubtful], scaled = (given + given.mT) / 2, (scaled + scaled.mT) / 2

    eigenvalues = np.linalg.eigvalsh(scaled)
    lowest, highest = eigenvalues[:, 0], eigenvalues[:, -1]
    if (indefinite := lowest < -slack * highest).any():
        raise ValueError(
            f"the Hessian of loss {doubtful[indefinite][0]} is not positive semi-definite: "
            "it has a negative eigenvalue, so the loss has no minimum"
        )
    for n in np.flatnonzero(lowest < -rank_cutoff(size) * highest):
        mended = _without_rounded_directions(scaled[n])
        hessians[doubtful[n]] = mended * np.outer(roots[n], roots[n])
    definite[doubtful] = lowest > rank_cutoff(size) * highest
    return definite
