"""Follow a path from alpha to alpha by Newton steps, with one Cholesky factor."""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.factors import Factors
from whyzero.solvers.grids.gradients import NO_ROWS, Smooth
from whyzero.solvers.grids.steps import (
    FAILED,
    MAX_STEPS,
    Scratch,
    Strength,
    converge,
    new_scratch,
    take_step,
)
from whyzero.solvers.grids.stops import Stops
from whyzero.solvers.grids.support import Support, new_support
from whyzero.solvers.grids.warm_start import (
    LINEAR_TERMS,
    extrapolate,
    extrapolate_linear_term,
    points_to_use,
    record_linear_term,
)
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.l1.active_set import NEGLIGIBLE

ROOM_BEYOND_THE_RANK = 32
USUAL_STEPS = 3  # for one alpha, even with a new factor
LONG = 4  # rows for each coefficient, from which a quadratic model gives the guess
MODEL_TERMS = 1e4  # beside H. A guess need not be exact.


class _State(NamedTuple):
    size: int  # of A
    points: int  # through which the next guess goes
    alphas: int  # that this factor has reached
    fewest_steps: int  # that one of them took
    wasted_steps: int  # beyond those


class _Model(NamedTuple):
    """See warm_start.py."""

    is_used: bool
    loss: Smooth
    work: Scratch
    linear_terms: Floats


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
    work: Scratch,
    model: _Model,
    held: Support,
    state: _State,
    stops: Stops,
    log_alphas: Floats,
    found: Floats,
    first: int,
    patience: float,
) -> tuple[int, _State]:
    (count, points, known, fewest_steps, wasted_steps), (ratio, alphas, looseness) = state, stops
    is_exact, n = loss.is_quadratic and ratio == 1, first
    while n < len(alphas) and wasted_steps <= patience:
        strength = Strength(alphas[n] * ratio, alphas[n] * (1 - ratio), looseness[n])
        if model.is_used and known:
            terms = model.linear_terms
            extrapolate_linear_term(terms, log_alphas, n, known, model.loss.neg_gradient)
            count = converge(model.loss, held, count, strength, False, model.work)[0]
        else:  # An exact step needs no guess, and starts where the gradients are known already.
            extrapolate(held, count, log_alphas, found, n, 1 if is_exact else min(points, n))
        count, steps, changed = converge(loss, held, count, strength, is_exact and known > 0, work)
        if steps == FAILED:
            break
        if model.is_used:
            neg_gradient = work.gradients.negative
            record_linear_term(loss.hessian, held, count, neg_gradient, model.linear_terms, n)
        if looseness[n] and not loss.is_quadratic:  # One more step needs no look at the rows.
            count = take_step(held, count, False, work)
        _write(held, count, found[n])
        points = points_to_use(points, changed, loss.is_quadratic)
        fewest_steps = min(fewest_steps, max(steps, USUAL_STEPS))
        wasted_steps, known, n = wasted_steps + max(steps - fewest_steps, 0), known + 1, n + 1
    return n, _State(count, points, known, fewest_steps, wasted_steps)


class NewtonSteps:
    """From an optimum at which `loss` has its Hessian, for as long as that factor serves."""

    def __init__(
        self, loss: Smooth, factors: Factors, rank: int, last: Floats, ratio: float, alpha: float
    ) -> None:
        size, hessian = len(last), loss.hessian
        room = min(size, rank + ROOM_BEYOND_THE_RANK) if ratio == 1 else size
        active = np.flatnonzero((last != 0) | factors.is_free | (ratio == 0))
        held = new_support(hessian, last, active, factors, ratio, alpha, room)
        work = new_scratch(loss, len(held.active))
        terms = np.full(size, MODEL_TERMS * hessian.diagonal().max())
        quadratic = Smooth(True, hessian, np.empty(size), terms, NO_ROWS)
        model = _Model(
            ratio > 0 and loss.rows.offset.size >= LONG * size,
            quadratic,
            new_scratch(quadratic, len(held.active)),
            np.empty((LINEAR_TERMS, size)),
        )
        self._given = loss, work, model, held
        self._state = _State(len(active), 2, 0, MAX_STEPS, 0)
        # What a new factor costs, in steps: its arithmetic, and Python's time.
        cost = 4 + size / 20 + 1e6 / (size * len(loss.rows.y) or hessian.size)
        self._patience = math.inf if ratio == 1 and loss.is_quadratic else cost

    def advance(self, stops: Stops, found: Floats, first: int) -> int:
        """It ends early where it fails, or once the factor's age has cost as much as a new one."""
        reached, self._state = _advance(
            *self._given, self._state, stops, np.log(stops.alphas), found, first, self._patience
        )
        return reached
