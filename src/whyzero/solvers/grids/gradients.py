"""A loss as the compiled steps see it: its gradient, and entries of a Hessian near the true one."""

from typing import NamedTuple

from whyzero.arrays import Floats, Ints
from whyzero.solvers.kernels.compiling import call_back, kernel_part, vector_part
from whyzero.solvers.kernels.products import (
    add_scaled,
    combine_rows,
    combine_stretches,
    dot_and_size,
)

ROWS_AT_ONCE = 1024  # so that a stretch of every column is read twice from the processor's cache
# A KKT violation that is let pass, beside the terms of its gradient.
QUADRATIC_SLACK, ROWS_SLACK = 2e-14, 4e-10


class Rows(NamedTuple):
    """Of a `Glm`."""

    y: Floats
    weights: Floats
    offset: Floats
    curvatures: Floats  # weighted, where the Hessian was last taken
    gradient: int  # the address of the loss's compiled gradient
    rounding: float  # of a coefficient's gradient, even where every row is fitted perfectly


class Smooth(NamedTuple):
    """Numba needs one type for both kinds of loss, so the other kind's fields are empty."""

    is_quadratic: bool
    matrix: Floats  # H, or else Xᵀ
    neg_gradient: Floats  # of a quadratic: Hw*
    gradient_terms: Floats
    rows: Rows


class Gradients(NamedTuple):
    """By coefficient."""

    negative: Floats
    slack: Floats


@vector_part
def _weighted_dot(left: Floats, right: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += left[i] * right[i] * weights[i]
    return total


@kernel_part
def hessian_entry(loss: Smooth, i: int, j: int) -> float:
    if loss.is_quadratic:
        return float(loss.matrix[i, j])
    return _weighted_dot(loss.matrix[i], loss.matrix[j], loss.rows.curvatures)


@kernel_part
def _from_the_hessian(loss: Smooth, active: Ints, coef: Floats, out: Gradients) -> None:
    combine_rows(loss.matrix, active, coef, len(active), out.negative)
    extent = 0.0
    for i in range(len(active)):
        extent += abs(coef[i])
    for j in range(len(out.negative)):
        out.negative[j] = loss.neg_gradient[j] - out.negative[j]
        out.slack[j] = QUADRATIC_SLACK * (loss.gradient_terms[j] + extent)


@kernel_part
def _from_the_rows(
    loss: Smooth, active: Ints, coef: Floats, of_all: bool, out: Gradients, stretch: Floats
) -> None:
    """`stretch` holds η for some rows, and then those rows' weighted gradients."""
    (size, count), rows = loss.matrix.shape, loss.rows
    for j in range(size):
        out.negative[j], out.slack[j] = 0.0, rows.rounding
    for start in range(0, count, ROWS_AT_ONCE):
        length = min(ROWS_AT_ONCE, count - start)
        combine_stretches(loss.matrix, active, coef, len(active), start, length, stretch)
        add_scaled(stretch, 1.0, rows.offset[start:], length)
        y, weights = rows.y[start:], rows.weights[start:]
        for i in range(length):
            stretch[i] = weights[i] * call_back(rows.gradient, y[i], stretch[i])
        # Backwards, to meet first the columns that are still in the cache.
        for i in range(size if of_all else len(active), 0, -1):
            j = i - 1 if of_all else active[i - 1]
            gradient, terms = dot_and_size(loss.matrix[j, start:], stretch, length)
            out.negative[j] -= gradient
            out.slack[j] += ROWS_SLACK * terms


@kernel_part
def find_gradients(
    loss: Smooth, active: Ints, coef: Floats, of_all: bool, out: Gradients, spare: Floats
) -> None:
    """Unless `of_all`, only those of the active coefficients need be right."""
    if loss.is_quadratic:
        _from_the_hessian(loss, active, coef, out)
    else:
        _from_the_rows(loss, active, coef, of_all, out, spare)
