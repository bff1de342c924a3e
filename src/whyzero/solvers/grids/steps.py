"""From a guess to one alpha's optimum, by Newton steps on the non-zero coefficients A.

While the signs s stay, the KKT violation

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
from whyzero.solvers.grids.support import Support, admit, first_crossing, step_and_drop
from whyzero.solvers.kernels.compiling import kernel_part
from whyzero.solvers.kernels.products import add_scaled

MAX_STEPS, BOLD_STEPS, FAILED = 200, 2, -1  # at one alpha
# The violation, as a share of αρ, under which the other gradients can be believed. A look at the
# rows costs more than to admit some coefficients in vain.
NEAR, NEAR_FROM_ROWS = 0.05, 0.5


class Strength(NamedTuple):
    kink: float  # αρ
    ridge: float  # α(1 − ρ)
    looseness: float


class Scratch(NamedTuple):
    gradients: Gradients
    violation: Floats  # r, by place in A
    spare: Floats
    history: History


def new_scratch(loss: Smooth, room: int) -> Scratch:
    gradients = new_gradients(loss, len(loss.hessian))
    return Scratch(gradients, np.empty(room), np.empty(room), new_history(room))


@kernel_part
def _measure(held: Support, count: int, strength: Strength, work: Scratch) -> tuple[float, float]:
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
def _leeway(held: Support, count: int, strength: Strength) -> float:
    """Until a penalised coefficient is in use, the penalty's gradient is that of the cheapest."""
    total, cheapest = 0.0, math.inf
    for i in range(count):
        j = held.active[i]
        total += strength.kink * held.factors.l1[j]
        total += strength.ridge * held.factors.l2[j] * abs(held.weights[i])
    if total or not strength.looseness:
        return strength.looseness * total / max(count, 1)
    for factor in held.factors.l1:
        cheapest = min(cheapest, factor) if factor else cheapest
    return strength.looseness * strength.kink * cheapest if cheapest < math.inf else 0.0


@kernel_part
def _list_entrants(
    held: Support, count: int, kink: float, doubt: float, gradients: Gradients
) -> int:
    """Put after A the coefficients that should enter, as many as there is room for."""
    end = count
    for j in range(len(gradients.negative)):
        excess = abs(gradients.negative[j]) - kink * held.factors.l1[j] - doubt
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
def take_step(held: Support, count: int, is_bold: bool, work: Scratch) -> int:
    """Returns A's new size. Only an uncorrected step can carry on past a weight that leaves."""
    corrected_step(work.history, held, work.violation, count)
    if work.history.pairs[0]:
        if first_crossing(held, count)[0] < 0:
            add_scaled(held.weights, 1.0, held.step, count)
            return count
        forget(work.history)
        corrected_step(work.history, held, work.violation, count)
    return step_and_drop(held, count, is_bold, work.spare)


@kernel_part
def converge(
    loss: Smooth,
    held: Support,
    count: int,
    strength: Strength,
    has_gradients: bool,
    work: Scratch,
) -> tuple[int, int, bool]:
    """At one alpha. Returns A's size, the steps taken or FAILED, and whether A changed."""
    is_exact = loss.is_quadratic and strength.ridge == 0
    steady_steps, changed = 0, False  # the steps since A last changed, and whether it ever did
    worst = before = math.inf
    leeway, near = _leeway(held, count, strength), NEAR if loss.is_quadratic else NEAR_FROM_ROWS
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
        if checks_all and (is_optimal_on_a or largest < near * strength.kink):
            # A class that is tied with others inherits their violations.
            doubt = 0.0 if is_optimal_on_a else largest * max(len(loss.rows.offset) - 1, 0)
            entrants = _list_entrants(held, count, strength.kink, doubt, work.gradients)
        if is_optimal_on_a and not entrants:
            if checks_all:
                return count, steps, changed
            forget(work.history)
            steady_steps, before = 0, math.inf  # so that the next look is at all of them
            continue
        size = admit(loss.hessian, held, count, entrants, is_optimal_on_a) if entrants else count
        if size > count:
            forget(work.history)
            count, steady_steps, changed = size, 0, True
            worst, _ = _measure(held, count, strength, work)

        size = take_step(held, count, steps < BOLD_STEPS, work)
        if size < count:
            count, steady_steps, changed = size, 0, True
        else:
            steady_steps += 1
            record_step(work.history, held.step, work.violation, count)
    return count, FAILED, changed
