"""The non-zero coefficients A, their signs, and a factor of their Hessian."""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.kernels.cholesky import (
    Cholesky,
    new_cholesky,
    remove_variable,
    solve_lower_rows,
    solve_upper,
)
from whyzero.solvers.kernels.compiling import kernel_part
from whyzero.solvers.kernels.products import add_scaled, dot

DEPENDENT, MIN_PIVOT, LAST_DAMPING = 1e-9, 1e-13, 1e-2  # as shares of Hⱼⱼ
FEW = 0.1  # as a share of A


class Support(NamedTuple):
    # By place in A.
    active: Ints
    factor: Cholesky  # L, with L Lᵀ = H_AA + ridge
    signs: Floats  # 0 for a weight that may pass through zero
    weights: Floats
    half_step: Floats  # L⁻¹ times the violation
    step: Floats
    # By coefficient.
    is_active: Flags
    factors: Factors
    ridge: float  # that of the factor


def _damped_factor(hessian: Floats) -> Floats:
    """Rounding can leave a singular H indefinite. The steps need only a factor that is near."""
    try:
        return np.asarray(np.linalg.cholesky(hessian))
    except np.linalg.LinAlgError:
        hessian[np.diag_indices_from(hessian)] *= 1 + LAST_DAMPING
        return np.asarray(np.linalg.cholesky(hessian))


def new_support(
    hessian: Floats,
    weights: Floats,
    active: Ints,
    factors: Factors,
    ratio: float,
    alpha: float,
    room: int,
) -> Support:
    """There is room for at least that many coefficients."""
    count, room, ridge = len(active), max(room, len(active)), float(alpha * (1 - ratio))
    hessian = hessian[active].take(active, axis=1)
    signs, own, half_step, step = np.zeros((4, room))
    places, factor = np.empty(room, np.int64), new_cholesky(room)
    is_active, diagonal = np.zeros(len(weights), np.bool_), np.diag_indices(count)
    hessian[diagonal] += ridge * factors.l2[active] + MIN_PIVOT * count * hessian[diagonal] + 1e-300
    factor.rows[:count, :count] = _damped_factor(hessian)
    factor.rows[diagonal] = 1 / factor.rows[diagonal]
    places[:count], is_active[active] = active, True
    signs[:count] = np.sign(weights[active]) * (ratio * factors.l1[active] > 0)
    return Support(places, factor, signs, own, half_step, step, is_active, factors, ridge)


@kernel_part
def admit(hessian: Floats, held: Support, count: int, due: int, one_dependent: bool) -> int:
    """Extend the factor to the `due` coefficients that are listed after A. Returns A's new size.

    One that depends on the others has no pivot. With a tiny one instead, the next step runs along
    the flat direction until another weight leaves. That is safe only for one at a time.
    """
    (rows, at), active = held.factor, held.active
    for new in range(count, count + due):
        row, entries = rows[at[new]], hessian[active[new]]
        for i in range(count):
            row[i] = entries[active[i]]
    solve_lower_rows(held.factor, count, due)
    size = count
    for new in range(count, count + due):
        at[size], at[new] = at[new], at[size]
        j, row = active[new], rows[at[size]]
        for i in range(count, size):
            row[i] = (hessian[j, active[i]] - dot(rows[at[i]], row, i)) * rows[at[i], i]
        own = hessian[j, j] + held.ridge * held.factors.l2[j]
        pivot = own - dot(row, row, size)
        is_dependent = not pivot > DEPENDENT * own
        if is_dependent and not (one_dependent and size == count):
            continue
        row[size] = 1 / math.sqrt(max(pivot, MIN_PIVOT * own))
        active[size], held.signs[size], held.weights[size] = j, held.signs[new], 0.0
        held.is_active[j], size = True, size + 1
        if is_dependent:
            break
    return size


@kernel_part
def first_crossing(held: Support, count: int) -> tuple[int, float]:
    """The place of the first weight that the step takes through zero, and the share taken then."""
    first, share = -1, 1.0
    for i in range(count):
        size, rate = held.signs[i] * held.weights[i], -held.signs[i] * held.step[i]
        if rate > 0 and size <= share * rate:
            first, share = i, max(size, 0.0) / rate
    return first, share


@kernel_part
def _turned_back(held: Support, count: int) -> int:
    """The place of a newcomer that would start off against its sign, or −1.

    Half of all that leave are such. They stand last, so the end of the step is enough to find one.
    """
    rows, at = held.factor
    for i in range(count - 1, -1, -1):
        if held.weights[i] != 0:
            break
        rest = held.half_step[i]
        for k in range(i + 1, count):
            rest -= rows[at[k], i] * held.step[k]
        held.step[i] = rest * rows[at[i], i]
        if held.signs[i] * held.step[i] < 0:
            return i
    return -1


@kernel_part
def _zero_all_that_would_cross(held: Support, count: int, rest: float) -> None:
    """In the rest of the step. They nearly always leave in the end, and each would cost a solve.

    If many would, the step is along a flat direction, and only the first can be believed.
    """
    crossing = 0
    for i in range(count):
        crossing += held.signs[i] * (held.weights[i] + rest * held.step[i]) < 0
    for i in range(count if crossing <= FEW * count else 0):
        if held.signs[i] * (held.weights[i] + rest * held.step[i]) < 0:
            row = held.factor.rows[held.factor.at[i]]
            add_scaled(held.half_step, held.weights[i], row, i)
            held.half_step[i] += held.weights[i] / row[i]
            held.is_active[held.active[i]] = False


@kernel_part
def _remove(held: Support, place: int, count: int, spare: Floats) -> None:
    cosines, sines = held.step, spare
    remove_variable(held.factor, place, count, cosines, sines)
    for i in range(place, count - 1):
        held.active[i], held.signs[i] = held.active[i + 1], held.signs[i + 1]
        held.weights[i] = held.weights[i + 1]
        left, right = held.half_step[i], held.half_step[i + 1]
        held.half_step[i] = cosines[i] * left + sines[i] * right
        held.half_step[i + 1] = cosines[i] * right - sines[i] * left


@kernel_part
def step_and_drop(held: Support, count: int, is_bold: bool, spare: Floats) -> int:
    """Go to the model's optimum. A weight that meets zero leaves, and the rest go on without it.

    A bold step lets several leave at once. That can raise the objective, and so could cycle.
    """
    while count:
        place = _turned_back(held, count)
        if place < 0:
            solve_upper(held.factor, held.half_step, held.step, count)
            place, share = first_crossing(held, count)
            add_scaled(held.weights, share, held.step, count)
            if place < 0:
                break
            for i in range(count):
                held.half_step[i] *= 1 - share
            if is_bold:
                _zero_all_that_would_cross(held, count, 1 - share)
        held.is_active[held.active[place]] = False
        for i in range(count - 1, -1, -1):
            if not held.is_active[held.active[i]]:
                _remove(held, i, count, spare)
                count -= 1
    return count
