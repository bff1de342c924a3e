"""From one alpha's optimum to the next, by Newton steps on the non-zero coefficients.

The last few optima are extended to a guess. While the signs s stay, the breach of optimality,

    r = −∇J − αρs − α(1 − ρ)w,

is smooth in w, and the step is (H_AA + α(1 − ρ))⁻¹r. Weights that meet zero leave, and coefficients
whose pull is over αρ enter. For a quadratic under L1 one step is exact. Otherwise the factor is of
an earlier Hessian: the steps so far correct it (L-BFGS), and the true gradient says when to stop.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.grids.slopes import ROWS_AT_ONCE, Smooth, find_pulls
from whyzero.solvers.grids.support import Support, admit, first_crossing, step_and_drop
from whyzero.solvers.kernels.cholesky import solve_lower, solve_upper
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import add_scaled, dot
from whyzero.solvers.l1.active_set import NEGLIGIBLE

MOST_STEPS, MOST_REMEMBERED = 200, 24
NEAR = 0.05  # the breach, as a share of αρ, under which the other pulls can be believed
MOST_POINTS = 4  # that a guess is drawn through


class _Scratch(NamedTuple):
    pulls: Floats
    slack: Floats
    breach: Floats
    spare: Floats
    moves: Floats  # the steps since A last changed
    falls: Floats  # and the fall of the breach in each
    shares: Floats


@kernel_part
def _guess(held: Support, count: int, logs: Floats, found: Floats, n: int, points: int) -> None:
    """Lagrange's polynomial in log α, through the last optima that are not crowded."""
    for back in range(points - 1, 0, -1):
        if logs[n - back - 1] - logs[n - back] <= (logs[n - 1] - logs[n]) / 4:
            points = back
    for i in range(count):
        held.weights[i] = 0.0
    for own in range(n - points, n):
        share = 1.0
        for other in range(n - points, n):
            share *= 1.0 if other == own else (logs[n] - logs[other]) / (logs[own] - logs[other])
        for i in range(count):
            held.weights[i] += share * found[own, held.active[i]]
    for i in range(count):
        if held.signs[i] * held.weights[i] < 0:
            held.weights[i] = 0.0


@kernel_part
def _measure(
    held: Support, count: int, kink: float, ridge: float, work: _Scratch
) -> tuple[float, float]:
    """Write the breach. Returns the worst as a multiple of its slack, and the largest."""
    worst = largest = 0.0
    for i in range(count):
        j = held.active[i]
        pushed = 0.0 if held.is_free[j] else kink * held.signs[i] + ridge * held.weights[i]
        work.breach[i] = work.pulls[j] - pushed
        if work.breach[i] != 0:
            share = abs(work.breach[i]) / work.slack[j]
            worst, largest = max(worst, share), max(largest, abs(work.breach[i]))
            if math.isnan(share):
                return math.nan, math.nan
    return worst, largest


@kernel_part
def _list_due(held: Support, count: int, kink: float, work: _Scratch) -> int:
    """Put after A the coefficients that should enter, as many as there is room for."""
    end = count
    for j in range(len(work.pulls)):
        is_due = abs(work.pulls[j]) - kink > work.slack[j] and not held.is_active[j]
        if is_due and end < len(held.active):
            held.active[end] = j
            held.signs[end] = math.copysign(1.0, work.pulls[j]) if kink > 0 else 0.0
            end += 1
    return end - count


@kernel_part
def _corrected_step(held: Support, count: int, known: int, stretch: float, work: _Scratch) -> None:
    """The two loops of L-BFGS, round the factor."""
    moves, falls, shares, side = work.moves, work.falls, work.shares, held.half_step
    for i in range(count):
        side[i] = work.breach[i]
    for k in range(known - 1, -1, -1):
        shares[k] = dot(moves[k], side, count) / dot(moves[k], falls[k], count)
        add_scaled(side, -shares[k], falls[k], count)
    solve_lower(held.factor, side, count)
    for i in range(count):
        side[i] *= stretch
    if known:
        solve_upper(held.factor, side, held.step, count)
    for k in range(known):
        done = dot(falls[k], held.step, count) / dot(moves[k], falls[k], count)
        add_scaled(held.step, shares[k] - done, moves[k], count)


@kernel_part
def _settle(
    loss: Smooth,
    held: Support,
    count: int,
    kink: float,
    ridge: float,
    stretch: float,
    are_known: bool,
    work: _Scratch,
) -> tuple[int, int, bool, float]:
    """Returns A's size, the steps taken or −1, whether A changed, and the new `stretch`.

    That is how much longer the steps have to be than the factor says. `are_known` is of the pulls.
    """
    is_exact = not loss.is_logistic and ridge == 0
    known, calm, changed, worst, before = 0, 0, False, math.inf, math.inf
    # At full rank, each exchange of one coefficient for another takes a step.
    for steps in range(MOST_STEPS + len(held.active) * is_exact):
        # A look at every coefficient costs more, so it is taken early and when the end is near.
        of_all = not loss.is_logistic or steps == 0 or calm == 2 or worst * worst < 3 * before
        active = held.active[:count]
        if steps or not are_known:
            find_pulls(loss, active, held.weights, of_all, work.pulls, work.slack, work.spare)
        before = worst
        worst, largest = _measure(held, count, kink, ridge, work)
        if not worst < math.inf:
            break
        if calm and not is_exact:
            add_scaled(work.falls[known], -1.0, work.breach, count)
            bend = dot(work.moves[known], work.falls[known], count)
            if known == 0 and bend > 0:
                stretch *= min(max(1 + dot(work.moves[0], work.breach, count) / bend, 0.3), 2.0)
            known = known + 1 if bend > 0 and known + 1 < MOST_REMEMBERED else 0

        is_near = worst <= 1 or largest < NEAR * kink
        due = _list_due(held, count, kink, work) if of_all and is_near else 0
        if worst <= 1 and not due:
            if of_all:
                return count, steps, changed, stretch
            calm, known, before = 0, 0, math.inf
            continue
        size = admit(loss, held, count, due, worst <= 1) if due else count
        if size > count:
            count, known, calm, changed = size, 0, 0, True
            worst, _ = _measure(held, count, kink, ridge, work)

        _corrected_step(held, count, known, stretch, work)
        if known and first_crossing(held, count)[0] >= 0:
            known = 0
            _corrected_step(held, count, known, stretch, work)
        if known:
            add_scaled(held.weights, 1.0, held.step, count)
        else:
            size = step_and_drop(held, count, work.spare)
        if size < count:
            count, calm, changed = size, 0, True
            continue
        calm += 1
        for i in range(count):
            work.moves[known, i], work.falls[known, i] = held.step[i], work.breach[i]
    return count, -1, changed, stretch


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
def advance(
    loss: Smooth,
    held: Support,
    count: int,
    ratio: float,
    alphas: Floats,
    found: Floats,
    first: int,
    patience: float,
) -> int:
    """Fill the rows of `found` from `first` on, and return the next that is not filled.

    It stops where it fails, or once the factor's age has cost `patience` steps. At least one row
    before `first` holds an optimum, whose non-zeros are A.
    """
    size, room = found.shape[1], len(held.active)
    work = _Scratch(
        np.empty(size),
        np.empty(size),
        np.empty(room),
        np.empty(max(room, ROWS_AT_ONCE)),
        np.empty((MOST_REMEMBERED, room)),
        np.empty((MOST_REMEMBERED, room)),
        np.empty(MOST_REMEMBERED),
    )
    logs, points, stretch, fewest, wasted = np.log(alphas), 2, 1.0, MOST_STEPS, 0
    for n in range(first, len(alphas)):
        is_exact = not loss.is_logistic and ratio == 1
        _guess(held, count, logs, found, n, 1 if is_exact else min(points, n))
        kink, ridge = alphas[n] * ratio, alphas[n] * (1 - ratio)
        count, steps, changed, stretch = _settle(
            loss, held, count, kink, ridge, stretch, is_exact and n > first, work
        )
        if steps < 0:
            return n
        _write(held, count, found[n])
        points = (
            3 if changed and loss.is_logistic else 2 if changed else min(points + 1, MOST_POINTS)
        )
        fewest = min(fewest, max(steps, 3))
        wasted += max(steps - fewest, 0)
        if wasted > patience:
            return n + 1
    return len(alphas)
