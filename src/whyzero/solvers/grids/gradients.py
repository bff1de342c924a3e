"""A loss as the compiled steps see it: its gradient, and entries of a Hessian near the true one."""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.kernels.compiling import call_back, kernel_part, vector_part
from whyzero.solvers.kernels.products import (
    add_scaled,
    combine_rows,
    combine_stretches,
    dot_and_size,
)

ROWS_AT_ONCE = 1024  # so that a stretch of every column is read twice from the processor's cache
SPARE_STRETCHES = 2  # after those of η, for the loss's own use
# A KKT violation that is let pass, beside the terms of its gradient.
QUADRATIC_SLACK, ROWS_SLACK = 2e-14, 4e-10


class Rows(NamedTuple):
    """Of a `Glm`. The offset, curvatures and couplings have a row for each of its predictors."""

    y: Floats
    weights: Floats
    offset: Floats
    curvatures: Floats  # weighted, where the Hessian was last taken
    couplings: Floats
    output_of: Ints  # each coefficient's predictor
    column_of: Ints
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
    # By coefficient.
    negative: Floats
    slack: Floats
    # Room to work in.
    stretch: Floats  # η for some rows, and then those rows' weighted gradients
    columns: Ints  # those in use, one predictor's after another's
    coef: Floats
    starts: Ints  # of each predictor, among those


def new_gradients(loss: Smooth, size: int) -> Gradients:
    (negative, slack, coef), outputs = np.empty((3, size)), len(loss.rows.offset)
    stretch = np.empty((outputs + SPARE_STRETCHES) * ROWS_AT_ONCE)
    columns, starts = np.empty(size, np.int64), np.empty(outputs + 1, np.int64)
    return Gradients(negative, slack, stretch, columns, coef, starts)


@vector_part
def _weighted_dot(left: Floats, right: Floats, weights: Floats, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += left[i] * right[i] * weights[i]
    return total


@kernel_part
def hessian_rows(loss: Smooth, active: Ints, count: int, out: Floats, work: Gradients) -> None:
    """For each coefficient that is listed after the first `count`, H's row up to its diagonal."""
    rows, total = loss.rows, loss.matrix.shape[1]
    for new in range(count, len(active)):
        for i in range(new + 1):
            out[new, i] = loss.matrix[active[new], active[i]] if loss.is_quadratic else 0.0
    for start in range(0, 0 if loss.is_quadratic else total, ROWS_AT_ONCE):
        length = min(ROWS_AT_ONCE, total - start)
        for new in range(count, len(active)):
            own, column = rows.output_of[active[new]], rows.column_of[active[new]]
            # Each predictor's weights against the newcomer's own.
            for output in range(len(rows.offset)):
                weights, curvatures = work.stretch[output * length :], rows.curvatures[own, start:]
                first, second = rows.couplings[own, start:], rows.couplings[output, start:]
                for i in range(length):
                    weights[i] = curvatures[i] if output == own else -first[i] * second[i]
            for i in range(new + 1):
                weights = work.stretch[rows.output_of[active[i]] * length :]
                other = loss.matrix[rows.column_of[active[i]], start:]
                out[new, i] += _weighted_dot(loss.matrix[column, start:], other, weights, length)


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
def _sort_by_predictor(rows: Rows, active: Ints, coef: Floats, out: Gradients) -> None:
    count = 0
    for output in range(len(rows.offset)):
        out.starts[output] = count
        for i in range(len(active)):
            if rows.output_of[active[i]] == output:
                out.columns[count], out.coef[count] = rows.column_of[active[i]], coef[i]
                count += 1
    out.starts[len(rows.offset)] = count


@kernel_part
def _row_gradients(loss: Smooth, start: int, length: int, out: Gradients) -> None:
    """Into `out.stretch`."""
    rows, outputs = loss.rows, len(loss.rows.offset)
    for output in range(outputs):
        eta, first = out.stretch[output * length :], out.starts[output]
        columns, coef, count = out.columns[first:], out.coef[first:], out.starts[output + 1] - first
        combine_stretches(loss.matrix, columns, coef, count, start, length, eta)
        add_scaled(eta, 1.0, rows.offset[output, start:], length)
    call_back(rows.gradient, rows.y[start:], out.stretch, outputs, length)
    for output in range(outputs):
        gradients, weights = out.stretch[output * length :], rows.weights[start:]
        for i in range(length):
            gradients[i] *= weights[i]


@kernel_part
def _share_slack(rows: Rows, is_active: Flags, out: Gradients) -> None:
    """A column's gradients add up to 0 over its classes, so an unused one inherits the violations
    of the others. It gets the slack of them all, or it would enter for their rounding."""
    of_column = out.coef
    for j in range(len(out.slack)):
        of_column[j] = 0.0
    for j in range(len(out.slack)):
        of_column[rows.column_of[j]] += out.slack[j]
    for j in range(len(out.slack)):
        out.slack[j] = of_column[rows.column_of[j]] / (len(rows.offset) if is_active[j] else 1)


@kernel_part
def _from_the_rows(
    loss: Smooth, active: Ints, coef: Floats, of_all: bool, leeway: float, out: Gradients
) -> None:
    size, count, rows = len(out.negative), loss.matrix.shape[1], loss.rows
    for j in range(size):
        out.negative[j], out.slack[j] = 0.0, rows.rounding + leeway / len(rows.offset)
    _sort_by_predictor(rows, active, coef, out)
    for start in range(0, count, ROWS_AT_ONCE):
        length = min(ROWS_AT_ONCE, count - start)
        _row_gradients(loss, start, length, out)
        # Backwards, to meet first the columns that are still in the cache.
        for i in range(size if of_all else len(active), 0, -1):
            j = i - 1 if of_all else active[i - 1]
            own = out.stretch[rows.output_of[j] * length :]
            gradient, terms = dot_and_size(loss.matrix[rows.column_of[j], start:], own, length)
            out.negative[j] -= gradient
            out.slack[j] += ROWS_SLACK * terms


@kernel_part
def find_gradients(
    loss: Smooth,
    active: Ints,
    coef: Floats,
    is_active: Flags,
    of_all: bool,
    leeway: float,
    out: Gradients,
) -> None:
    """Unless `of_all`, only those of the active coefficients need be right."""
    if loss.is_quadratic:
        _from_the_hessian(loss, active, coef, out)
    else:
        _from_the_rows(loss, active, coef, of_all, leeway, out)
    if len(loss.rows.offset) > 1:
        _share_slack(loss.rows, is_active, out)
