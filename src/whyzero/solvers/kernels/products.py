"""Compiled products with one loss's Hessian, in whichever form it is stored."""

from whyzero.arrays import Floats, Ints, Singles
from whyzero.solvers.kernels.compiling import kernel_part, vector_part

# How a Hessian H is held in a `matrix` that has one row per coefficient.
DENSE = 0  # (d, d): H itself
DIAGONAL = 1  # (d, 1): its diagonal
FACTOR = 2  # (d, r): F with H = F Fᵀ, for a regression with r < d rows


@vector_part
def dot(left: Floats, right: Floats, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += left[i] * right[i]
    return total


@vector_part
def dot_and_size(left: Floats, right: Floats, length: int) -> tuple[float, float]:
    """With the sum of the sizes of its terms."""
    total = terms = 0.0
    for i in range(length):
        total += left[i] * right[i]
        terms += abs(left[i] * right[i])
    return total, terms


@vector_part
def copy(out: Floats, vector: Floats, length: int) -> None:
    for i in range(length):
        out[i] = vector[i]


@vector_part
def add_scaled(out: Floats, factor: float, vector: Floats | Singles, length: int) -> None:
    for i in range(length):
        out[i] += factor * vector[i]


@vector_part
def combine_stretches(
    matrix: Floats | Singles,
    rows: Ints,
    factors: Floats,
    count: int,
    start: int,
    width: int,
    out: Floats,
) -> None:
    """out = Σ factors[i] · matrix[rows[i], start : start + width] over i < count."""
    whole = count - count % 4
    for j in range(width):
        out[j] = 0.0
    for i in range(0, whole, 4):  # Four rows a pass, so that `out` is written less often.
        a, b = matrix[rows[i], start:], matrix[rows[i + 1], start:]
        c, d = matrix[rows[i + 2], start:], matrix[rows[i + 3], start:]
        p, q, r, s = factors[i], factors[i + 1], factors[i + 2], factors[i + 3]
        for j in range(width):
            out[j] += p * a[j] + q * b[j] + r * c[j] + s * d[j]
    for i in range(whole, count):
        add_scaled(out, factors[i], matrix[rows[i], start:], width)


@kernel_part
def combine_rows(matrix: Floats, rows: Ints, factors: Floats, count: int, out: Floats) -> None:
    combine_stretches(matrix, rows, factors, count, 0, matrix.shape[1], out)


@kernel_part
def entry(matrix: Floats, form: int, i: int, j: int) -> float:
    """H[i, j]."""
    if form == DENSE:
        return float(matrix[i, j])
    if form == DIAGONAL:
        return float(matrix[i, 0]) if i == j else 0.0
    return dot(matrix[i], matrix[j], matrix.shape[1])


@kernel_part
def multiply(
    matrix: Floats, form: int, support: Ints, values: Floats, count: int, out: Floats, spare: Floats
) -> None:
    """out = Hv, where v holds `values` at the first `count` places of `support` and is else 0."""
    if form == DIAGONAL:
        for j in range(len(matrix)):
            out[j] = 0.0
        for i in range(count):
            out[support[i]] = matrix[support[i], 0] * values[i]
        return
    combine_rows(matrix, support, values, count, out if form == DENSE else spare)
    if form == FACTOR:
        for j in range(len(matrix)):
            out[j] = dot(matrix[j], spare, matrix.shape[1])


@kernel_part
def multiply_sizes(matrix: Floats, form: int, vector: Floats, out: Floats, spare: Floats) -> None:
    """out = the sum of the sizes of the terms that `multiply` adds up for each entry of Hv."""
    size, width = matrix.shape
    if form == DIAGONAL:
        for j in range(size):
            out[j] = abs(matrix[j, 0] * vector[j])
        return
    sums = out if form == DENSE else spare
    for k in range(width):
        sums[k] = 0.0
    for j in range(size):
        for k in range(width if vector[j] != 0 else 0):
            sums[k] += abs(matrix[j, k] * vector[j])
    if form == FACTOR:
        for j in range(size):
            out[j] = 0.0
            for k in range(width):
                out[j] += abs(matrix[j, k]) * spare[k]
