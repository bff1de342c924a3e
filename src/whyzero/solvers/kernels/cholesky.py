"""A lower Cholesky factor that grows and shrinks by one variable at a time.

Its diagonal is stored inverted, which takes the divisions out of every substitution.
"""

import math

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel_part
from whyzero.solvers.kernels.products import add_scaled, dot


@kernel_part
def factorise(matrix: Floats, factor: Floats, least_pivot: float) -> bool:
    """Whether every pivot is over that share of its diagonal entry. If not, it stops there."""
    for i in range(len(matrix)):
        row = factor[i]
        for j in range(i):
            row[j] = (matrix[i, j] - dot(row, factor[j], j)) * factor[j, j]
        pivot = matrix[i, i] - dot(row, row, i)
        if not pivot > least_pivot * abs(matrix[i, i]):
            return False
        row[i] = 1 / math.sqrt(pivot)
    return True


@kernel_part
def solve_lower(factor: Floats, vector: Floats, size: int) -> None:
    """vector ← L⁻¹ vector."""
    for i in range(size):
        vector[i] = (vector[i] - dot(factor[i], vector, i)) * factor[i, i]


@kernel_part
def solve_upper(factor: Floats, vector: Floats, out: Floats, size: int) -> None:
    """out ← L⁻ᵀ vector."""
    for i in range(size):
        out[i] = vector[i]
    for i in range(size - 1, -1, -1):
        out[i] *= factor[i, i]
        add_scaled(out, -out[i], factor[i], i)


@kernel_part
def remove_variable(factor: Floats, place: int, size: int) -> None:
    """Delete a row, then rotate pairs of columns until the rest is triangular again."""
    for i in range(place, size - 1):
        for j in range(i + 1):
            factor[i, j] = factor[i + 1, j]
        factor[i, i + 1] = 1 / factor[i + 1, i + 1]
    for i in range(place, size - 1):
        length = math.hypot(factor[i, i], factor[i, i + 1])
        cosine, sine = factor[i, i] / length, factor[i, i + 1] / length
        factor[i, i] = 1 / length
        for row in range(i + 1, size - 1):
            left, right = factor[row, i], factor[row, i + 1]
            factor[row, i] = cosine * left + sine * right
            factor[row, i + 1] = cosine * right - sine * left
