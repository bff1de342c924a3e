"""The L2 optimum from a few products with H.

For every α, w(α) = (H + αI)⁻¹Hw* lies near the same Krylov space, that of H and Hw*. In an
orthonormal basis Q of it H is a tridiagonal T, where the secular equation costs O(m) a step. With
y = ‖Hw*‖(T + αI)⁻¹e₁, the gradient at w = Qy misses by just β_m·|y_m|. A larger space only raises
α, so each Newton run starts left of its root. The basis is not re-orthogonalised: that formula
for the gradient does not depend on it.
"""

import math

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import add_scaled, combine_rows, dot, multiply
from whyzero.solvers.l2.secular import MAX_STEPS, newton_step
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

MAX_VECTORS = 200
ACCURACY = 1e-13
# Below this α / ‖H‖ a small residual may hide a large error, and the spectrum is used instead.
MIN_ALPHA = 1e-5


@kernel_part
def _solve_tridiagonal(
    table: Floats, count: int, length: float, alpha: float, budget: float, slack: float
) -> float:
    """Raise α until y fits the budget, or until Newton's step is under `slack` of α.

    The rows of `table` are T's two bands, 1/D of its factors LDLᵀ, and y. Each recurrence carries
    its last value in a variable, which keeps memory out of the chain.
    """
    middle, side, inverse, y = table[0], table[1], table[2], table[3]
    for _ in range(MAX_STEPS):
        coupling, carried = 0.0, length
        for i in range(count):
            flat = 1 / (middle[i] + alpha - coupling)
            inverse[i], y[i] = flat, carried * flat
            coupling, carried = side[i] * side[i] * flat, -side[i] * flat * carried
        carried = square = bend = 0.0
        for i in range(count - 1, -1, -1):
            y[i] = carried = y[i] - side[i] * inverse[i] * carried
            square += carried * carried
        carried = 0.0
        for i in range(count):
            carried += y[i]
            bend += carried * carried * inverse[i]
            carried *= -side[i] * inverse[i]
        step = newton_step(square, bend, budget)
        if not step > slack * alpha:
            return alpha + step
        alpha += step
    return alpha


@kernel_part
def _solve_one(
    matrix: Floats,
    form: int,
    neg_gradient: Floats,
    steepest: float,
    budget: float,
    floor: float,
    weights: Floats,
    basis: Floats,
    table: Floats,
    indices: Ints,
) -> float:
    size, most = len(neg_gradient), table.shape[1]
    middle, side, inverse, y = table[0], table[1], table[2], table[3]
    length, least = math.sqrt(dot(neg_gradient, neg_gradient, size)), MIN_ALPHA * steepest
    if budget == math.inf and floor < least:
        return math.nan
    for j in range(size):
        basis[0, j] = neg_gradient[j] / length
    alpha = max(floor, least)
    for m in range(most):
        fresh = basis[m + 1]
        multiply(matrix, form, indices, basis[m], size, fresh, weights)
        middle[m] = dot(fresh, basis[m], size)
        add_scaled(fresh, -middle[m], basis[m], size)
        if m > 0:
            add_scaled(fresh, -side[m - 1], basis[m - 1], size)
        side[m] = math.sqrt(dot(fresh, fresh, size))

        if m == 0:
            alpha = max(alpha, length / budget - middle[0])
            inverse[0] = 1 / (middle[0] + alpha)
            y[0] = length * inverse[0]
        else:  # y_m at the last α found: an upper bound, for one division.
            inverse[m] = 1 / (middle[m] + alpha - side[m - 1] ** 2 * inverse[m - 1])
            y[m] = -side[m - 1] * y[m - 1] * inverse[m]
        done = side[m] * abs(y[m]) <= ACCURACY * length
        if done or m % 16 == 4:
            alpha = _solve_tridiagonal(table, m + 1, length, alpha, budget, 1e-14 if done else 1e-3)
            if done and side[m] * abs(y[m]) <= ACCURACY * length:
                combine_rows(basis, indices, y, m + 1, weights)
                return alpha if alpha > least or floor >= least else math.nan
        shrink = 1 / side[m]
        for j in range(size):
            fresh[j] *= shrink
    return math.nan


@kernel
def _solve_each(
    matrices: Floats, form: int, neg_gradients: Floats, roots: Floats, work: Work
) -> None:
    size = neg_gradients.shape[1]
    most = min(2 * size + 4, MAX_VECTORS)
    basis, table, indices = (
        np.empty((most + 1, size)),
        np.empty((4, most)),
        np.empty(size + most, np.int64),
    )
    for j in range(size + most):
        indices[j] = j
    for n in range(len(neg_gradients)):
        if work.pending[n]:
            budget, floor, weights = work.budget[n], work.floor[n], work.weights[n]
            steepest = 0.0
            for root in roots[n]:
                steepest = max(steepest, root * root)
            work.alpha[n] = _solve_one(
                matrices[n],
                form,
                neg_gradients[n],
                steepest,
                budget,
                floor,
                weights,
                basis,
                table,
                indices,
            )


def by_lanczos(losses: Quadratic, work: Work) -> None:
    _solve_each(losses.matrix, losses.form, losses.neg_gradient, losses.roots, work)
