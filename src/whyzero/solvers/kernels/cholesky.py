"""A lower Cholesky factor that grows and shrinks by one variable at a time.

Its diagonal is stored inverted, which takes the divisions out of every substitution.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.kernels.compiling import kernel_part, vector_part
from whyzero.solvers.kernels.products import add_scaled, dot

ROWS_AT_ONCE = 4  # that are rotated together


class Cholesky(NamedTuple):
    """L's row i is `rows[at[i]]`, so that to delete one moves no other in memory."""

    rows: Floats
    at: Ints


def new_cholesky(room: int) -> Cholesky:
    return Cholesky(np.empty((room, room)), np.arange(room))


@kernel_part
def factorise(matrix: Floats, factor: Cholesky, least_pivot: float) -> bool:
    """Whether every pivot is over that share of its diagonal entry. If not, it stops there."""
    rows, at = factor
    for i in range(len(matrix)):
        row = rows[at[i]]
        for j in range(i):
            row[j] = (matrix[i, j] - dot(row, rows[at[j]], j)) * rows[at[j], j]
        pivot = matrix[i, i] - dot(row, row, i)
        if not pivot > least_pivot * abs(matrix[i, i]):
            return False
        row[i] = 1 / math.sqrt(pivot)
    return True


@kernel_part
def solve_lower(factor: Cholesky, vector: Floats, size: int) -> None:
    """vector ← L⁻¹ vector."""
    for i in range(size):
        row = factor.rows[factor.at[i]]
        vector[i] = (vector[i] - dot(row, vector, i)) * row[i]


@vector_part
def solve_lower_rows(factor: Cholesky, size: int, count: int) -> None:
    """On the `count` rows after L's own: four at a time, so that L is read less often."""
    (rows, at), last = factor, size + count - 1  # The last may stand in several times.
    for n in range(size, size + count, 4):
        a, b = rows[at[n]], rows[at[min(n + 1, last)]]
        c, d = rows[at[min(n + 2, last)]], rows[at[min(n + 3, last)]]
        for i in range(size):
            row, p, q, r, s = rows[at[i]], a[i], b[i], c[i], d[i]
            for j in range(i):
                p, q = p - row[j] * a[j], q - row[j] * b[j]
                r, s = r - row[j] * c[j], s - row[j] * d[j]
            a[i], b[i], c[i], d[i] = p * row[i], q * row[i], r * row[i], s * row[i]


@kernel_part
def solve_upper(factor: Cholesky, vector: Floats, out: Floats, size: int) -> None:
    """out ← L⁻ᵀ vector."""
    for i in range(size):
        out[i] = vector[i]
    for i in range(size - 1, -1, -1):
        row = factor.rows[factor.at[i]]
        out[i] *= row[i]
        add_scaled(out, -out[i], row, i)


@vector_part
def _rotate_rows(factor: Cholesky, start: int, top: int, cosines: Floats, sines: Floats) -> None:
    """Four rows, from `top`. What each rotation hands to the next stays in a register."""
    rows, at = factor
    a, b = rows[at[top], start:], rows[at[top + 1], start:]
    c, d = rows[at[top + 2], start:], rows[at[top + 3], start:]
    p, q, r, s = a[0], b[0], c[0], d[0]
    cosines, sines = cosines[start:], sines[start:]
    for i in range(top - start):
        cosine, sine = cosines[i], sines[i]
        a[i], p = cosine * p + sine * a[i + 1], cosine * a[i + 1] - sine * p
        b[i], q = cosine * q + sine * b[i + 1], cosine * b[i + 1] - sine * q
        c[i], r = cosine * r + sine * c[i + 1], cosine * c[i + 1] - sine * r
        d[i], s = cosine * s + sine * d[i + 1], cosine * d[i + 1] - sine * s
    a[top - start], b[top - start], c[top - start], d[top - start] = p, q, r, s


@kernel_part
def remove_variable(
    factor: Cholesky, place: int, size: int, cosines: Floats, sines: Floats
) -> None:
    """Delete a row, then rotate pairs of columns until the rest is triangular again."""
    rows, at = factor
    for i in range(place, size - 1):
        at[i], at[i + 1] = at[i + 1], at[i]
        rows[at[i], i + 1] = 1 / rows[at[i], i + 1]
    for top in range(place, size - 1, ROWS_AT_ONCE):
        bottom = min(top + ROWS_AT_ONCE, size - 1)
        first = place
        if bottom - top == ROWS_AT_ONCE:
            _rotate_rows(factor, place, top, cosines, sines)
            first = top
        for i in range(first, bottom):
            if i >= top:
                own = rows[at[i]]
                length = math.hypot(own[i], own[i + 1])
                cosines[i], sines[i], own[i] = own[i] / length, own[i + 1] / length, 1 / length
            cosine, sine = cosines[i], sines[i]
            for below in range(max(top, i + 1), bottom):
                row = rows[at[below]]
                left, right = row[i], row[i + 1]
                row[i], row[i + 1] = cosine * left + sine * right, cosine * right - sine * left
