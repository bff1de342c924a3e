"""A lower Cholesky factor that grows and shrinks by one variable at a time.

Its diagonal is stored inverted, which takes the divisions out of every substitution.
"""

import math

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel_part, vector_part
from whyzero.solvers.kernels.products import add_scaled, copy, dot

ROWS_AT_ONCE = 8  # that are rotated together, and stay in the processor's cache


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


@vector_part
def solve_lower_each(factor: Floats, vectors: Floats, size: int) -> None:
    """Four rows of `vectors` at a time, so that the factor is read less often."""
    whole = len(vectors) - len(vectors) % 4
    for n in range(0, whole, 4):
        a, b, c, d = vectors[n], vectors[n + 1], vectors[n + 2], vectors[n + 3]
        for i in range(size):
            row, p, q, r, s = factor[i], a[i], b[i], c[i], d[i]
            for j in range(i):
                p, q = p - row[j] * a[j], q - row[j] * b[j]
                r, s = r - row[j] * c[j], s - row[j] * d[j]
            a[i], b[i], c[i], d[i] = p * row[i], q * row[i], r * row[i], s * row[i]
    for n in range(whole, len(vectors)):
        solve_lower(factor, vectors[n], size)


@kernel_part
def solve_upper(factor: Floats, vector: Floats, out: Floats, size: int) -> None:
    """out ← L⁻ᵀ vector."""
    for i in range(size):
        out[i] = vector[i]
    for i in range(size - 1, -1, -1):
        out[i] *= factor[i, i]
        add_scaled(out, -out[i], factor[i], i)


@kernel_part
def remove_variable(factor: Floats, place: int, size: int, cosines: Floats, sines: Floats) -> None:
    """Delete a row, then rotate pairs of columns until the rest is triangular again."""
    for i in range(place, size - 1):
        copy(factor[i], factor[i + 1], i + 1)
        factor[i, i + 1] = 1 / factor[i + 1, i + 1]
    for top in range(place, size - 1, ROWS_AT_ONCE):
        bottom = min(top + ROWS_AT_ONCE, size - 1)
        for i in range(place, bottom):
            if i >= top:
                length = math.hypot(factor[i, i], factor[i, i + 1])
                cosines[i], sines[i] = factor[i, i] / length, factor[i, i + 1] / length
                factor[i, i] = 1 / length
            cosine, sine = cosines[i], sines[i]
            for row in range(max(top, i + 1), bottom):
                left, right = factor[row, i], factor[row, i + 1]
                factor[row, i] = cosine * left + sine * right
                factor[row, i + 1] = cosine * right - sine * left
