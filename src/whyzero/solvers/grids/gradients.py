"""A loss as the compiled steps see it: its gradient, and a Hessian near the true one."""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.kernels.compiling import call_back, kernel_part
from whyzero.solvers.kernels.products import (
    add_scaled,
    combine_rows,
    combine_stretches,
    dot_and_size,
)

# So that a stretch of every column is read the second time from the processor's own cache.
CELLS_AT_ONCE, MIN_ROWS_AT_ONCE, MAX_ROWS_AT_ONCE = 65_536, 256, 1024
SPARE_STRETCHES = 2  # after those of η, for the loss's own use
# A KKT violation that is let pass, beside the terms of its gradient.
QUADRATIC_SLACK, ROWS_SLACK = 2e-14, 4e-10
ROUNDING = 1e-14  # of a gradient, beside the curvature


class Rows(NamedTuple):
    """Of a `Glm`. The offset has a row for each of its predictors."""

    columns: Floats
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
NO_ROWS = Rows(NO_TABLE, NOTHING, NOTHING, NO_TABLE, NO_PLACES, NO_PLACES, 0, 0.0)


class Gradients(NamedTuple):
    # By coefficient.
    negative: Floats
    slack: Floats
    # Room to work in.
    length: int  # of a stretch
    stretch: Floats  # η for some rows, and then those rows' weighted gradients
    columns: Ints  # those in use, one predictor's after another's
    coef: Floats
    starts: Ints  # of each predictor, among those


def new_gradients(loss: Smooth, size: int) -> Gradients:
    (negative, slack, coef), outputs = np.empty((3, size)), len(loss.rows.offset)
    fitting = CELLS_AT_ONCE // max(len(loss.rows.columns), 1) // 64 * 64
    length = min(max(fitting, MIN_ROWS_AT_ONCE), MAX_ROWS_AT_ONCE)
    stretch = np.empty((outputs + SPARE_STRETCHES) * length)
    columns, starts = np.empty(size, np.int64), np.empty(outputs + 1, np.int64)
    return Gradients(negative, slack, length, stretch, columns, coef, starts)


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
        combine_stretches(rows.columns, columns, coef, count, start, length, eta)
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
    size, count, rows = len(out.negative), len(loss.rows.y), loss.rows
    for j in range(size):
        out.negative[j], out.slack[j] = 0.0, rows.rounding + leeway / len(rows.offset)
    _sort_by_predictor(rows, active, coef, out)
    for start in range(0, count, out.length):
        length = min(out.length, count - start)
        _row_gradients(loss, start, length, out)
        # Backwards, to meet first the columns that are still in the cache.
        for i in range(size if of_all else len(active), 0, -1):
            j = i - 1 if of_all else active[i - 1]
            own = out.stretch[rows.output_of[j] * length :]
            gradient, terms = dot_and_size(rows.columns[rows.column_of[j], start:], own, length)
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
