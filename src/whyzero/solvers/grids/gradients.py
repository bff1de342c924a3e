"""A loss as the compiled steps see it: its gradient, and a Hessian near the true one."""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints, Singles
from whyzero.solvers.kernels.compiling import call_back, kernel_part, vector_part
from whyzero.solvers.kernels.products import (
    add_scaled,
    combine_rows,
    combine_stretches,
)

ROWS_AT_ONCE = 1024  # so that a stretch of every column is read twice from the processor's cache
SPARE_STRETCHES = 2  # after those of η, for the loss's own use
# A KKT violation that is let pass, beside the terms of its gradient.
QUADRATIC_SLACK, ROWS_SLACK = 2e-14, 4e-10
ROUNDING = 1e-14  # of a gradient, beside the curvature


class Rows(NamedTuple):
    """Of a `Glm`. The offset has a row for each of its predictors."""

    columns: Floats
    rounded_columns: Singles  # One of the two is empty.
    y: Floats
    weights: Floats
    offset: Floats
    output_of: Ints  # each coefficient's predictor
    column_of: Ints
    gradient: int  # the address of the loss's compiled gradient
    rounding: float  # of a coefficient's gradient, even where every row is fitted perfectly


class Smooth(NamedTuple):
    """Numba needs one type for both kinds of loss, so the other kind's fields are empty."""

    is_quadratic: bool
    hessian: Floats
    neg_gradient: Floats  # of a quadratic: Hw*
    gradient_terms: Floats
    rows: Rows


NOTHING, NO_TABLE, NO_PLACES = np.empty(0), np.empty((0, 0)), np.empty(0, np.int64)
NO_ROWS = Rows(
    NO_TABLE, NO_TABLE.astype(np.float32), NOTHING, NOTHING, NO_TABLE, NO_PLACES, NO_PLACES, 0, 0.0
)


class Gradients(NamedTuple):
    # By coefficient.
    negative: Floats
    slack: Floats
    # Room to work in.
    stretch: Floats  # η for some rows, and then those rows' weighted gradients
    columns: Ints  # those in use, one predictor's after another's
    coef: Floats
    starts: Ints  # of each predictor, among those
    wanted: Ints  # the coefficients whose gradient is, sorted alike
    wanted_starts: Ints


def new_gradients(loss: Smooth, size: int) -> Gradients:
    (negative, slack, coef), outputs = np.empty((3, size)), len(loss.rows.offset)
    stretch = np.empty((outputs + SPARE_STRETCHES) * ROWS_AT_ONCE)
    columns, wanted = np.empty((2, size), np.int64)
    starts, wanted_starts = np.zeros((2, outputs + 1), np.int64)
    return Gradients(negative, slack, stretch, columns, coef, starts, wanted, wanted_starts)


@kernel_part
def _from_the_hessian(loss: Smooth, active: Ints, coef: Floats, out: Gradients) -> None:
    combine_rows(loss.hessian, active, coef, len(active), out.negative)
    extent = 0.0
    for i in range(len(active)):
        extent += abs(coef[i])
    for j in range(len(out.negative)):
        out.negative[j] = loss.neg_gradient[j] - out.negative[j]
        out.slack[j] = QUADRATIC_SLACK * (loss.gradient_terms[j] + extent)


@kernel_part
def _sort_by_predictor(
    rows: Rows, active: Ints, coef: Floats, is_active: Flags, of_all: bool, out: Gradients
) -> None:
    count = wanted = 0
    for output in range(len(rows.offset)):
        for i in range(len(active)):
            if rows.output_of[active[i]] == output:
                out.columns[count], out.coef[count] = rows.column_of[active[i]], coef[i]
                count += 1
        for j in range(len(is_active)):
            if rows.output_of[j] == output and (of_all or is_active[j]):
                out.wanted[wanted], wanted = j, wanted + 1
        out.starts[output + 1], out.wanted_starts[output + 1] = count, wanted


@kernel_part
def _row_gradients(
    rows: Rows, matrix: Floats | Singles, start: int, length: int, out: Gradients
) -> None:
    """Into `out.stretch`."""
    outputs = len(rows.offset)
    for output in range(outputs):
        eta, first = out.stretch[output * length :], out.starts[output]
        columns, coef, count = out.columns[first:], out.coef[first:], out.starts[output + 1] - first
        combine_stretches(matrix, columns, coef, count, start, length, eta)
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


@vector_part
def _add_products(
    matrix: Floats | Singles,
    start: int,
    row_gradients: Floats,
    terms: Ints,
    rows: Rows,
    out: Gradients,
) -> None:
    """Four coefficients a pass, so that the rows' gradients are read less often."""
    last = len(terms) - 1
    for i in range(last, -1, -4):  # Backwards, to meet first the columns that are in the cache.
        four = terms[i], terms[max(i - 1, 0)], terms[max(i - 2, 0)], terms[max(i - 3, 0)]
        a, b = matrix[rows.column_of[four[0]], start:], matrix[rows.column_of[four[1]], start:]
        c, d = matrix[rows.column_of[four[2]], start:], matrix[rows.column_of[four[3]], start:]
        p = q = r = s = size_p = size_q = size_r = size_s = 0.0
        for row in range(len(row_gradients)):
            own = row_gradients[row]
            p, q, r, s = p + a[row] * own, q + b[row] * own, r + c[row] * own, s + d[row] * own
            size_p, size_q = size_p + abs(a[row] * own), size_q + abs(b[row] * own)
            size_r, size_s = size_r + abs(c[row] * own), size_s + abs(d[row] * own)
        for k in range(min(4, i + 1)):
            out.negative[four[k]] -= (p, q, r, s)[k]
            out.slack[four[k]] += ROWS_SLACK * (size_p, size_q, size_r, size_s)[k]


@kernel_part
def _from_the_rows(rows: Rows, matrix: Floats | Singles, out: Gradients) -> None:
    for start in range(0, len(rows.y), ROWS_AT_ONCE):
        length = min(ROWS_AT_ONCE, len(rows.y) - start)
        _row_gradients(rows, matrix, start, length, out)
        for output in range(len(rows.offset)):
            own = out.stretch[output * length : (output + 1) * length]
            wanted = out.wanted[out.wanted_starts[output] : out.wanted_starts[output + 1]]
            _add_products(matrix, start, own, wanted, rows, out)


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
        return
    rows = loss.rows
    for j in range(len(out.negative)):
        out.negative[j], out.slack[j] = 0.0, rows.rounding + leeway / len(rows.offset)
    _sort_by_predictor(rows, active, coef, is_active, of_all, out)
    if len(rows.columns):
        _from_the_rows(rows, rows.columns, out)
    else:
        _from_the_rows(rows, rows.rounded_columns, out)
    if len(rows.offset) > 1:
        _share_slack(rows, is_active, out)
