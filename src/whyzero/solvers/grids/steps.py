"""From one alpha's optimum to the next, by Newton steps on the non-zero coefficients A.

The last few optima are extended to a guess. While the signs s stay, the KKT violation

    r = −∇J − αρs − α(1 − ρ)w

is smooth in w, and the step is (H_AA + α(1 − ρ))⁻¹r. Weights that meet zero leave, and coefficients
whose gradient is over αρ in size enter. Each α here is times the coefficient's penalty factor.

For a quadratic under L1 one step is exact. Otherwise the factor is of an earlier Hessian: the steps
so far correct it, and the true gradient says when to stop.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.grids.gradients import Gradients, Smooth, find_gradients, new_gradients
from whyzero.solvers.grids.lbfgs import (
    History,
    corrected_step,
    forget,
    new_history,
    record_outcome,
    record_step,
)
from whyzero.solvers.grids.stops import Stops
from whyzero.solvers.grids.support import Support, admit, first_crossing, step_and_drop
from whyzero.solvers.grids.warm_start import extrapolate, points_to_use
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import add_scaled
from whyzero.solvers.l1.active_set import NEGLIGIBLE

MAX_STEPS, FAILED = 200, -1
USUAL_STEPS = 3  # for one alpha, even with a new factor
NEAR = 0.05  # the violation, as a share of αρ, under which the other gradients can be believed


class _Strength(NamedTuple):
    kink: float  # αρ
    ridge: float  # α(1 − ρ)
    looseness: float


class _Scratch(NamedTuple):
    gradients: Gradients
    violation: Floats  # r, by place in A
    spare: Floats
    history: History


@kernel_part
def _measure(held: Support, count: int, strength: _Strength, work: _Scratch) -> tuple[float, float]:
    """Write the violation. Returns the worst as a multiple of its slack, and the largest."""
    worst = largest = 0.0
    for i in range(count):
        j = held.active[i]
        of_l1 = strength.kink * held.factors.l1[j] * held.signs[i]
        of_l2 = strength.ridge * held.factors.l2[j] * held.weights[i]
        work.violation[i] = work.gradients.negative[j] - (of_l1 + of_l2)
        if work.violation[i] != 0:
            share = abs(work.violation[i]) / work.gradients.slack[j]
            if math.isnan(share):
                return math.nan, math.nan
            worst, largest = max(worst, share), max(largest, abs(work.violation[i]))
    return worst, largest


@kernel_part
def _leeway(held: Support, count: int, strength: _Strength) -> float:
    total = 0.0
    for i in range(count):
        j = held.active[i]
        total += strength.kink * held.factors.l1[j]
        total += strength.ridge * held.factors.l2[j] * abs(held.weights[i])
    return strength.looseness * total / max(count, 1)


@kernel_part
def _list_entrants(held: Support, count: int, kink: float, gradients: Gradients) -> int:
    """Put after A the coefficients that should enter, as many as there is room for."""
    end = count
    for j in range(len(gradients.negative)):
        excess = abs(gradients.negative[j]) - kink * held.factors.l1[j]
        if excess > gradients.slack[j] and not held.is_active[j] and end < len(held.active):
            held.active[end] = j
            held.signs[end] = math.copysign(1.0, gradients.negative[j]) if kink > 0 else 0.0
            end += 1
    return end - count


@kernel_part
def _is_time_to_check_all(steps: int, steady_steps: int, worst: float, before: float) -> bool:
    """From the rows, the gradients outside A cost extra. Each look may find one that must enter."""
    at_the_guess = steps == 0
    once_a_has_settled = steady_steps == 2
    # The violation last fell by worst / before. One more such fall would leave it near its slack.
    near_the_end = worst * worst < 3 * before
    return at_the_guess or once_a_has_settled or near_the_end


@kernel_part
def _take_step(held: Support, count: int, work: _Scratch) -> int:
    """Returns A's new size. Only an uncorrected step can carry on past a weight that leaves."""
    corrected_step(work.history, held, work.violation, count)
    if work.history.pairs[0]:
        if first_crossing(held, count)[0] < 0:
            add_scaled(held.weights, 1.0, held.step, count)
            return count
        forget(work.history)
        corrected_step(work.history, held, work.violation, count)
    return step_and_drop(held, count, work.spare)


@kernel_part
def _converge(
    loss: Smooth,
    held: Support,
    count: int,
    strength: _Strength,
    has_gradients: bool,
    work: _Scratch,
) -> tuple[int, int, bool]:
    """At one alpha. Returns A's size, the steps taken or FAILED, and whether A changed."""
    is_exact = loss.is_quadratic and strength.ridge == 0
    steady_steps, changed = 0, False  # the steps since A last changed, and whether it ever did
    worst = before = math.inf
    leeway = _leeway(held, count, strength)
    forget(work.history)
    # At full rank, each exchange of one coefficient for another takes a step.
    for steps in range(MAX_STEPS + len(held.active) * is_exact):
        checks_all = loss.is_quadratic or _is_time_to_check_all(steps, steady_steps, worst, before)
        if steps or not has_gradients:
            active, out = held.active[:count], work.gradients
            find_gradients(loss, active, held.weights, held.is_active, checks_all, leeway, out)
        before = worst
        worst, largest = _measure(held, count, strength, work)
        if not worst < math.inf:
            break
        if steady_steps and not is_exact:
            record_outcome(work.history, work.violation, count)

        is_optimal_on_a, entrants = worst <= 1, 0
        if checks_all and (is_optimal_on_a or largest < NEAR * strength.kink):
            entrants = _list_entrants(held, count, strength.kink, work.gradients)
        if is_optimal_on_a and not entrants:
            if checks_all:
                # A last step costs no look at the rows, and steadies the next guess.
                return _take_step(held, count, work) if leeway else count, steps, changed
            forget(work.history)
            steady_steps, before = 0, math.inf  # so that the next look is at all of them
            continue
        size = admit(loss, held, count, entrants, is_optimal_on_a, work.gradients)
        if size > count:
            forget(work.history)
            count, steady_steps, changed = size, 0, True
            worst, _ = _measure(held, count, strength, work)

        size = _take_step(held, count, work)
        if size < count:
            count, steady_steps, changed = size, 0, True
        else:
            steady_steps += 1
            record_step(work.history, held.step, work.violation, count)
    return count, FAILED, changed


@kernel_part
def _write(held: Support, count: int, out: Floats) -> None:
    """A weight that is only rounding beside the others is 0.0."""
    scale = 0.0
    for i in range(count):
        scale += abs(held.weights[i])
    for i in range(count):
        if held.signs[i] == 0 or held.signs[i] * held.weights[i] > NEGLIGIBLE * scale:
            out[held.active[i]] = held.weights[i]


@kernel
def _advance(
    loss: Smooth,
    held: Support,
    count: int,
    stops: Stops,
    found: Floats,
    first: int,
    patience: float,
    work: _Scratch,
) -> int:
    ratio, alphas = stops.ratio, stops.alphas
    is_exact, log_alphas = loss.is_quadratic and ratio == 1, np.log(alphas)
    points, fewest_steps, wasted_steps = 2, MAX_STEPS, 0
    for n in range(first, len(alphas)):
        # An exact step needs no guess, and starts where the gradients are known already.
        extrapolate(held, count, log_alphas, found, n, 1 if is_exact else min(points, n))
        strength = _Strength(alphas[n] * ratio, alphas[n] * (1 - ratio), stops.looseness[n])
        count, steps, changed = _converge(loss, held, count, strength, is_exact and n > first, work)
        if steps == FAILED:
            return n
        _write(held, count, found[n])
        points = points_to_use(points, changed, loss.is_quadratic)
        fewest_steps = min(fewest_steps, max(steps, USUAL_STEPS))
        wasted_steps += max(steps - fewest_steps, 0)
        if wasted_steps > patience:
            return n + 1
    return len(alphas)


def advance(
    loss: Smooth,
    held: Support,
    count: int,
    stops: Stops,
    found: Floats,
    first: int,
    patience: float,
) -> int:
    """Fill the rows of `found` from `first` on, and return the next that is not filled.

    It stops where it fails, or once the factor's age has cost `patience` steps. At least one row
    before `first` holds an optimum, whose non-zeros are A.
    """
    room, gradients = len(held.active), new_gradients(loss, found.shape[1])
    work = _Scratch(gradients, np.empty(room), np.empty(room), new_history(room))
    return _advance(loss, held, count, stops, found, first, patience, work)
