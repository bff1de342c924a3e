"""Check the arrays that a caller gives beside X and y."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats
from whyzero.solvers.glm.columns import Matrix, by_rows
from whyzero.solvers.quadratic import finite_copy

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def one_for_each(
    given: ArrayLike | None, name: str, count: int, is_size: bool = False
) -> Floats | None:
    """A single number stands for all. A size cannot be negative."""
    if given is None:
        return None
    values = finite_copy(np.asarray(given), name)
    if values.shape not in ((), (count,)):
        raise ValueError(f"{name} must have shape ({count},), not {values.shape}")
    if is_size and (values < 0).any():
        raise ValueError(f"{name} must not be negative, but has {values.min():g}")
    return np.full(count, values)


def row_weights(given: ArrayLike | None, rows: int) -> Floats | None:
    weights = one_for_each(given, "sample_weight", rows, is_size=True)
    if weights is not None and not weights.any():
        raise ValueError("sample_weight must have a weight that is not zero")
    return weights


def checked_offset(given: ArrayLike | None, rows: int, outputs: tuple[int, ...]) -> Floats | None:
    """It is given with a column for each of several classes, and returned with a row for each."""
    if given is None or not outputs:
        return one_for_each(given, "offset", rows)
    if (values := finite_copy(given, "offset")).shape not in ((), (rows, *outputs)):
        raise ValueError(
            f"offset must have shape {(rows, *outputs)}, a column for each class, "
            f"not {values.shape}"
        )
    return np.full((*outputs, rows), values.T)


def sparse_copy(X: Any) -> Matrix:
    """Of any of SciPy's formats."""
    copy: csr_array = by_rows(X).astype(np.float64)
    copy.sum_duplicates()
    return copy


def checked_alphas(given: ArrayLike) -> Floats:
    alphas = finite_copy(given, "alphas")
    if alphas.ndim != 1 or not len(alphas) or (alphas < 0).any():
        raise ValueError("alphas must be a list of numbers, none of them negative")
    return alphas
