"""Xᵀ, with a row for each column of X. It may be sparse, and then stays so.

A dense one may be rounded to single precision. That halves what a pass over it reads from memory,
which is all that the pass costs. Nothing can be certified on such columns.
"""

import math
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from whyzero.arrays import Floats, Ints, Singles

if TYPE_CHECKING:  # SciPy's sparse matrices are slow to import.
    from scipy.sparse import csc_array, csr_array

Matrix: TypeAlias = Union[Floats, "csr_array", "csc_array"]
NEGLIGIBLE = 1e-12


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray(order="C"))


def is_rounded(matrix: Matrix | Singles) -> bool:
    return bool(matrix.dtype == np.float32)


def in_full(matrix: Matrix) -> Floats:
    """Dense, and in double precision."""
    return dense(matrix).astype(np.float64, copy=False)


def _for_products_with(matrix: Matrix | Singles, values: Floats) -> tuple[Floats | Singles, float]:
    """In the matrix's precision, and in a unit that keeps them within its range."""
    if not is_rounded(matrix):
        return values, 1.0
    unit = float(np.abs(values).max(initial=0)) or 1.0
    singles = (values / unit).astype(np.float32)
    singles[np.abs(singles) < NEGLIGIBLE] = 0  # Some processors are slow on subnormal products.
    return singles, unit


def times(left: Floats, matrix: Matrix | Singles) -> Floats:
    """left @ matrix, as one product however many axes `left` has."""
    rows = left.reshape(math.prod(left.shape[:-1]), left.shape[-1]) if left.ndim > 2 else left
    scaled, unit = _for_products_with(matrix, rows)
    product = np.asarray(scaled @ matrix, np.float64).reshape(*left.shape[:-1], matrix.shape[1])
    return product if unit == 1 else product * unit


def gram(columns: Floats, roots: Floats, which: Ints | None = None) -> Floats:
    """Of the columns times the roots of the rows' weights; or each times its own row of those."""
    factors, unit = _for_products_with(columns, roots)
    scaled = columns * (factors if which is None else factors[which])
    return np.multiply(scaled @ scaled.T, unit**2, dtype=np.float64)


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
