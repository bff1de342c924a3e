"""The non-zero coefficients A of an L1 solver, their signs s, and the factor of H_AA."""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import EPSILON, Floats, Ints
from whyzero.solvers.kernels.cholesky import (
    Cholesky,
    new_cholesky,
    remove_variable,
    solve_lower,
    solve_upper,
)
from whyzero.solvers.kernels.compiling import kernel_part
from whyzero.solvers.kernels.products import dot, entry

NEGLIGIBLE = 2e-13  # a weight, or a step in α, that rounding alone explains
DEPENDENT_VIOLATION = 1e-11  # that a column which looks dependent needs in order to enter


class State(NamedTuple):
    # By place in the active set.
    active: Ints
    factor: Cholesky  # L, with L Lᵀ = H_AA
    signs: Floats
    half_solved: Floats  # L⁻¹s
    velocity: Floats  # v
    weights: Floats
    # By coefficient.
    correlation: Floats  # c
    slope: Floats  # a
    roots: Floats  # √Hⱼⱼ
    gate: Floats  # roots[j] while j may enter, else infinity
    spare: Floats


def new_state(size: int, capacity: int) -> State:
    active, factor = np.empty(capacity, np.int64), new_cholesky(capacity)
    return State(active, factor, *np.empty((4, capacity)), *np.empty((5, size)))


@kernel_part
def enter(
    matrix: Floats,
    form: int,
    state: State,
    count: int,
    j: int,
    sign: float,
    alpha: float,
    scale: float,
) -> bool:
    """Add j to the active set, unless rounding alone made it look due."""
    state.gate[j] = math.inf
    if count == len(state.active):
        return False
    row, root = state.factor.rows[state.factor.at[count]], state.roots[j]
    for i in range(count):
        row[i] = entry(matrix, form, j, state.active[i])
    solve_lower(state.factor, row, count)
    pivot = root * root - dot(row, row, count)
    rate = 1 - sign * dot(row, state.half_solved, count)
    if pivot < 1e-6 * root * root:
        # The pivot's rounding error grows with the combination of active columns that is nearest j.
        solve_upper(state.factor, row, state.spare, count)
        reach = root
        for i in range(count):
            reach += abs(state.spare[i]) * state.roots[state.active[i]]
        if (
            pivot < 8 * EPSILON * reach * reach
            and alpha * abs(rate) < DEPENDENT_VIOLATION * reach * scale
        ):
            return False
        pivot = max(pivot, 4 * EPSILON * root * root)
    row[count] = 1 / math.sqrt(pivot)
    state.active[count], state.signs[count], state.weights[count] = j, sign, 0.0
    state.half_solved[count] = sign * rate * row[count]
    return True


@kernel_part
def leave(state: State, count: int, place: int) -> None:
    remove_variable(state.factor, place, count, state.velocity, state.spare)
    for j in range(len(state.gate)):  # A column that was dependent may now be free.
        state.gate[j] = state.roots[j] if state.roots[j] > 0 else math.inf
    for i in range(count - 1):
        source = i + (i >= place)
        state.active[i], state.weights[i] = state.active[source], state.weights[source]
        state.signs[i] = state.half_solved[i] = state.signs[source]
        state.gate[state.active[i]] = math.inf
    solve_lower(state.factor, state.half_solved, count - 1)


@kernel_part
def write_weights(state: State, count: int, alpha: float, out: Floats) -> None:
    """Write all weights, with 0.0 for one that is rounding beside the others or beside α."""
    scale = 0.0
    for i in range(count):
        scale += abs(state.weights[i]) * state.roots[state.active[i]]
    for j in range(len(out)):
        out[j] = 0.0
    for i in range(count):
        j = state.active[i]
        root = state.roots[j]
        if state.signs[i] * state.weights[i] * root > NEGLIGIBLE * (scale + alpha / root):
            out[j] = state.weights[i]
