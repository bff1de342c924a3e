"""A lower Cholesky factor that grows and shrinks by one variable at a time.

Its diagonal is stored inverted, which takes the divisions out of every substitution.
"""

import math

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel_part, vector_part
from whyzero.solvers.kernels.products import add_scaled, copy, dot

ROWS_AT_ONCE = 4  # that are rotated together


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
    last = len(vectors) - 1  # It may stand in several times.
    for n in range(0, len(vectors), 4):
        a, b = vectors[n], vectors[min(n + 1, last)]
        c, d = vectors[min(n + 2, last)], vectors[min(n + 3, last)]
        for i in range(size):
            row, p, q, r, s = factor[i], a[i], b[i], c[i], d[i]
            for j in range(i):
                p, q = p - row[j] * a[j], q - row[j] * b[j]
                r, s = r - row[j] * c[j], s - row[j] * d[j]
            a[i], b[i], c[i], d[i] = p * row[i], q * row[i], r * row[i], s * row[i]


@kernel_part
def solve_upper(factor: Floats, vector: Floats, out: Floats, size: int) -> None:
    """out ← L⁻ᵀ vector."""
    for i in range(size):
        out[i] = vector[i]
    for i in range(size - 1, -1, -1):
        out[i] *= factor[i, i]
        add_scaled(out, -out[i], factor[i], i)


@vector_part
def _rotate_rows(rows: Floats, start: int, end: int, cosines: Floats, sines: Floats) -> None:
    """Four rows. What each rotation hands to the next stays in a register."""
    a, b, c, d = rows[0, start:], rows[1, start:], rows[2, start:], rows[3, start:]
    p, q, r, s = a[0], b[0], c[0], d[0]
    cosines, sines = cosines[start:], sines[start:]
    for i in range(end - start):
        cosine, sine = cosines[i], sines[i]
        a[i], p = cosine * p + sine * a[i + 1], cosine * a[i + 1] - sine * p
        b[i], q = cosine * q + sine * b[i + 1], cosine * b[i + 1] - sine * q
        c[i], r = cosine * r + sine * c[i + 1], cosine * c[i + 1] - sine * r
        d[i], s = cosine * s + sine * d[i + 1], cosine * d[i + 1] - sine * s
    a[end - start], b[end - start], c[end - start], d[end - start] = p, q, r, s


@kernel_part
def remove_variable(factor: Floats, place: int, size: int, cosines: Floats, sines: Floats) -> None:
    """Delete a row, then rotate pairs of columns until the rest is triangular again."""
    for i in range(place, size - 1):
        copy(factor[i], factor[i + 1], i + 1)
        factor[i, i + 1] = 1 / factor[i + 1, i + 1]
    for top in range(place, size - 1, ROWS_AT_ONCE):
        bottom = min(top + ROWS_AT_ONCE, size - 1)
        first = place
        if bottom - top == ROWS_AT_ONCE:
            _rotate_rows(factor[top:bottom], place, top, cosines, sines)
            first = top
        for i in range(first, bottom):
            if i >= top:
                length = math.hypot(factor[i, i], factor[i, i + 1])
                cosines[i], sines[i] = factor[i, i] / length, factor[i, i + 1] / length
                factor[i, i] = 1 / length
            cosine, sine = cosines[i], sines[i]
            for row in range(max(top, i + 1), bottom):
                left, right = factor[row, i], factor[row, i + 1]
                factor[row, i] = cosine * left + sine * right
                factor[row, i + 1] = cosine * right - sine * left
