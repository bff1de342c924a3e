"""Xᵀ, with a row for each column of X. It may be sparse, and then stays so."""

from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from whyzero.arrays import Floats

if TYPE_CHECKING:  # SciPy's sparse matrices are slow to import.
    from scipy.sparse import csc_array, csr_array

Matrix: TypeAlias = Union[Floats, "csr_array", "csc_array"]


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray(order="C"))


def times(left: Floats, matrix: Matrix) -> Floats:
    """left @ matrix, as one product however many axes `left` has."""
    rows = left.reshape(-1, left.shape[-1]) if left.ndim > 2 and left.size else left
    return np.asarray(rows @ matrix).reshape(*left.shape[:-1], matrix.shape[1])


def sizes(matrix: Matrix) -> Matrix:
    return np.abs(matrix) if isinstance(matrix, np.ndarray) else matrix.__abs__()


def by_rows(matrix: Matrix) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array(matrix)


def side_by_side(left: Matrix, right: Floats) -> Matrix:
    if isinstance(left, np.ndarray):
        return np.hstack([left, right])
    from scipy.sparse import hstack

    return hstack([left, by_rows(right)], format="csr")
