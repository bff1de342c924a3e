"""Xᵀ, with a row for each column of X. It may be sparse, and then stays so."""

from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from whyzero.arrays import Floats

if TYPE_CHECKING:  # SciPy's sparse matrices are slow to import.
    from scipy.sparse import csr_array

Matrix: TypeAlias = Union[Floats, "csr_array"]


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def times(left: Floats, matrix: Matrix) -> Floats:
    """left @ matrix, as one product however many axes `left` has."""
    rows = left.reshape(-1, left.shape[-1]) if left.ndim > 2 and left.size else left
    return np.asarray(rows @ matrix).reshape(*left.shape[:-1], matrix.shape[1])
