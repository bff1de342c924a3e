"""Correct a step for the age of the Hessian's factor, by what the last steps showed (L-BFGS).

A step s that lowered the KKT violation by f shows that Hs ≈ f. The two loops of L-BFGS apply the
inverse of the nearest Hessian to the factor's that agrees with all such pairs.
"""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.grids.support import Support
from whyzero.solvers.kernels.cholesky import solve_lower, solve_upper
from whyzero.solvers.kernels.compiling import kernel_part
from whyzero.solvers.kernels.products import add_scaled, copy, dot

MAX_PAIRS = 24
MIN_RESCALING, MAX_RESCALING = 0.3, 2.0  # of the steps' length, from one pair


class History(NamedTuple):
    """Of the steps since the support last changed. A kernel can change only arrays."""

    steps: Floats
    falls: Floats
    shares: Floats
    pairs: Ints  # one number: how many steps have their fall
    length: Floats  # one number: how much longer steps have to be than the factor says


def new_history(room: int) -> History:
    steps, falls = np.empty((2, MAX_PAIRS, room))
    return History(steps, falls, np.empty(MAX_PAIRS), np.zeros(1, np.int64), np.ones(1))


@kernel_part
def forget(history: History) -> None:
    history.pairs[0] = 0


@kernel_part
def record_step(history: History, step: Floats, violation: Floats, count: int) -> None:
    """With the violation before it."""
    copy(history.steps[history.pairs[0]], step, count)
    copy(history.falls[history.pairs[0]], violation, count)


@kernel_part
def record_outcome(history: History, violation: Floats, count: int) -> None:
    """The violation after the last step. A pair that shows no curvature spoils the others."""
    last = history.pairs[0]
    add_scaled(history.falls[last], -1.0, violation, count)
    curvature = dot(history.steps[last], history.falls[last], count)
    if last == 0 and curvature > 0:
        shortfall = dot(history.steps[0], violation, count) / curvature
        history.length[0] *= min(max(1 + shortfall, MIN_RESCALING), MAX_RESCALING)
    history.pairs[0] = last + 1 if curvature > 0 and last + 1 < MAX_PAIRS else 0


@kernel_part
def corrected_step(history: History, held: Support, violation: Floats, count: int) -> None:
    """Write `held.half_step`; and `held.step` too, if there is any pair to correct it by."""
    steps, falls, shares, pairs = history.steps, history.falls, history.shares, history.pairs[0]
    copy(held.half_step, violation, count)
    for k in range(pairs - 1, -1, -1):
        shares[k] = dot(steps[k], held.half_step, count) / dot(steps[k], falls[k], count)
        add_scaled(held.half_step, -shares[k], falls[k], count)
    solve_lower(held.factor, held.half_step, count)
    for i in range(count):
        held.half_step[i] *= history.length[0]
    if pairs:
        solve_upper(held.factor, held.half_step, held.step, count)
    for k in range(pairs):
        done = dot(falls[k], held.step, count) / dot(steps[k], falls[k], count)
        add_scaled(held.step, shares[k] - done, steps[k], count)
