"""A short cut to one L1 optimum of a well-conditioned loss, which skips the path.

A few sweeps of coordinate descent guess the active set A and its signs s. On that guess

    w_A = H_AA⁻¹ (Hw*_A − αs),   with α given, or fixed by sᵀw_A = λ.

Weights of the wrong sign leave and coefficients with |c| > α enter, all at once, until none does.
The answer is then exact. Ties, slow progress and small pivots are left to the homotopy.
"""

import math

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.solvers.kernels.cholesky import solve_lower, solve_upper
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import DENSE, add_scaled, combine_rows, dot
from whyzero.solvers.l1.active_set import State, enter, leave, new_state, write_weights
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

MIN_DIMENSION = 10  # below this the homotopy is as quick
SWEEPS, SMALL = 3, 20  # Up to that dimension a wrong guess costs less than a second sweep.
MAX_ROUNDS = 12
MIN_PIVOT = 1e-3  # as a share of Hⱼⱼ
TIE = 1e-10


@kernel_part
def sweep(matrix: Floats, alpha: float, flatness: Floats, correlation: Floats, w: Floats) -> float:
    """One round of coordinate descent. Returns the largest change of a weight."""
    largest = 0.0
    for j in range(len(w)):
        free = correlation[j] + matrix[j, j] * w[j]
        weight = math.copysign(max(abs(free) - alpha, 0.0), free) * flatness[j] + 0.0
        if weight != w[j]:
            add_scaled(correlation, w[j] - weight, matrix[j], len(w))
            w[j], largest = weight, max(largest, abs(weight - w[j]))
    return largest


@kernel_part
def _guess(
    matrix: Floats,
    ridge: float,
    neg_gradient: Floats,
    budget: float,
    floor: float,
    w: Floats,
    scratch: Floats,
) -> None:
    size, correlation, flatness, reach = len(neg_gradient), scratch[0], scratch[1], scratch[2]
    for j in range(size):
        w[j], correlation[j], flatness[j] = 0.0, neg_gradient[j], 1 / (matrix[j, j] + ridge)
    alpha = floor
    for _ in range(SWEEPS if size > SMALL else 1):
        if budget < math.inf:  # Newton towards the α that would spend the budget if H were diagonal
            for j in range(size):
                reach[j] = abs(correlation[j] + matrix[j, j] * w[j])
            for _ in range(2 if alpha > 0 else 4):
                norm = growth = 0.0
                for j in range(size):
                    rate = flatness[j] if reach[j] > alpha else 0.0
                    norm += (reach[j] - alpha) * rate
                    growth += rate
                alpha = max(alpha + (norm - budget) / growth, 0.0) if growth > 0 else alpha / 2
        sweep(matrix, alpha, flatness, correlation, w)


@kernel_part
def _solve_one(
    matrix: Floats,
    ridge: float,
    neg_gradient: Floats,
    budget: float,
    floor: float,
    state: State,
    w: Floats,
    scratch: Floats,
) -> float:
    size, count, due, half_gradient, product = (
        len(neg_gradient),
        0,
        scratch[3],
        scratch[4],
        scratch[5],
    )
    _guess(matrix, ridge, neg_gradient, budget, floor, w, scratch)
    for j in range(size):
        state.roots[j] = state.gate[j] = math.sqrt(matrix[j, j] + ridge)
        due[j] = w[j]
    for _ in range(MAX_ROUNDS):
        for j in range(size):
            if due[j] != 0:
                if not enter(matrix, DENSE, state, count, j, math.copysign(1.0, due[j]), 0.0, 1.0):
                    return math.nan
                inverse_root = state.factor.rows[state.factor.at[count], count]
                if MIN_PIVOT * (state.roots[j] * inverse_root) ** 2 > 1:
                    return math.nan
                count += 1
        for i in range(count):
            half_gradient[i] = neg_gradient[state.active[i]]
        solve_lower(state.factor, half_gradient, count)
        alpha = floor
        if budget < math.inf:
            unpenalised = dot(half_gradient, state.half_solved, count)
            if not budget > 1e-3 * unpenalised > 0:  # The difference below would lose digits.
                return math.nan
            alpha = max(
                (unpenalised - budget) / dot(state.half_solved, state.half_solved, count), 0.0
            )
        add_scaled(half_gradient, -alpha, state.half_solved, count)
        solve_upper(state.factor, half_gradient, state.weights, count)

        combine_rows(matrix, state.active, state.weights, count, product)
        settled = True
        for j in range(size):
            correlation = neg_gradient[j] - product[j]
            due[j] = correlation if abs(correlation) > alpha and state.gate[j] < math.inf else 0.0
            settled &= due[j] == 0
        for i in range(count - 1, -1, -1):
            held = state.signs[i] * state.weights[i]
            if abs(held) * state.roots[state.active[i]] ** 2 <= TIE * alpha:
                return math.nan
            if held < 0:
                leave(state, count, i)
                count, settled = count - 1, False
        if settled:
            write_weights(state, count, 0.0, w)
            return alpha
    return math.nan


@kernel
def _solve_each(
    matrices: Floats,
    neg_gradients: Floats,
    definite: Flags,
    ridge_per_alpha: float,
    work: Work,
    state: State,
) -> None:
    scratch = np.empty((6, neg_gradients.shape[1]))
    for n in range(len(neg_gradients)):
        if work.pending[n]:
            work.alpha[n] = math.nan
            ridge = ridge_per_alpha * work.floor[n]
            if definite[n] or ridge > 0:
                budget, floor, weights = work.budget[n], work.floor[n], work.weights[n]
                work.alpha[n] = _solve_one(
                    matrices[n], ridge, neg_gradients[n], budget, floor, state, weights, scratch
                )


def by_pivoting(losses: Quadratic, work: Work, ridge_per_alpha: float = 0.0) -> None:
    """The elastic net adds a ridge to H, in proportion to α."""
    state = new_state(losses.dimension, losses.dimension)
    _solve_each(losses.matrix, losses.neg_gradient, losses.definite, ridge_per_alpha, work, state)
