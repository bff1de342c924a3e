"""A loss as the compiled steps see it: its gradient, and entries of a Hessian near the true one."""

import math
from typing import NamedTuple

from whyzero.arrays import Floats, Ints
from whyzero.solvers.kernels.compiling import kernel_part, vector_part
from whyzero.solvers.kernels.products import combine_rows, combine_stretches, dot_and_size

ROWS_AT_ONCE = 1024  # so that a stretch of every column is read twice from the processor's cache
# A breach that is let pass, beside the terms of its gradient.
QUADRATIC_SLACK, LOGISTIC_SLACK = 2e-14, 4e-10


class Smooth(NamedTuple):
    is_logistic: bool
    matrix: Floats  # H, or `Logistic.columns`
    pull: Floats  # of a quadratic: Hw*
    pull_terms: Floats
    curvatures: Floats  # of a logistic loss: each row's, where the Hessian was last taken


@vector_part
def _weighted_dot(left: Floats, right: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += left[i] * right[i] * weights[i]
    return total


@kernel_part
def hessian_entry(loss: Smooth, i: int, j: int) -> float:
    if loss.is_logistic:
        return _weighted_dot(loss.matrix[i], loss.matrix[j], loss.curvatures)
    return float(loss.matrix[i, j])


@kernel_part
def _quadratic_pulls(
    loss: Smooth, active: Ints, weights: Floats, pulls: Floats, slack: Floats
) -> None:
    combine_rows(loss.matrix, active, weights, len(active), pulls)
    extent = 0.0
    for i in range(len(active)):
        extent += abs(weights[i])
    for j in range(len(pulls)):
        pulls[j] = loss.pull[j] - pulls[j]
        slack[j] = QUADRATIC_SLACK * (loss.pull_terms[j] + extent)


@kernel_part
def _logistic_pulls(
    columns: Floats,
    active: Ints,
    weights: Floats,
    of_all: bool,
    pulls: Floats,
    slack: Floats,
    wrong: Floats,
) -> None:
    size, rows = columns.shape
    for j in range(size):
        pulls[j] = slack[j] = 0.0
    for start in range(0, rows, ROWS_AT_ONCE):
        length = min(ROWS_AT_ONCE, rows - start)
        combine_stretches(columns, active, weights, len(active), start, length, wrong)
        for row in range(length):
            wrong[row] = 1 / (rows * (1 + math.exp(wrong[row])))
        # Backwards, to meet first the columns that are still in the cache.
        for i in range(size if of_all else len(active), 0, -1):
            j = i - 1 if of_all else active[i - 1]
            pull, terms = dot_and_size(columns[j, start:], wrong, length)
            pulls[j] += pull
            slack[j] += LOGISTIC_SLACK * terms


@kernel_part
def find_pulls(
    loss: Smooth,
    active: Ints,
    weights: Floats,
    of_all: bool,
    pulls: Floats,
    slack: Floats,
    spare: Floats,
) -> None:
    """The downhill gradient and its slack. Unless `of_all`, only the active ones need be right."""
    if loss.is_logistic:
        _logistic_pulls(loss.matrix, active, weights, of_all, pulls, slack, spare)
    else:
        _quadratic_pulls(loss, active, weights, pulls, slack)
