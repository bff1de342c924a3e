"""The optimum within a budget, by a search for the α whose optimum just spends it.

The size of the optimum falls as α grows, and is smooth but for a kink wherever a weight leaves. So
the root is bracketed, and found by false position, which is kept from stalling at one end by
halving the value at the other (the Illinois rule).
"""

import numpy as np

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work, new_work

MAX_STEPS = 300
CLOSE = 1e-12


def _at(penalty: Blend, losses: Quadratic, alphas: Floats) -> tuple[Floats, Floats]:
    """The weights and their residuals."""
    work, residuals = new_work(losses, np.full(len(alphas), np.inf), alphas), np.empty(len(alphas))
    penalty.minimise(losses, work, residuals)
    return work.weights, residuals


def _room(sizes: Floats, budgets: Floats) -> Floats:
    """From −1 to 2. Since 1 / size is nearly a straight line in α, so is this, near its root."""
    return np.asarray(3 * budgets / (budgets + 2 * sizes) - 1)


def _between(ratio: float, inner: Floats, outer: Floats, budgets: Floats) -> Floats:
    """Where the line from weights inside the ball to weights outside it crosses the boundary."""
    step = outer - inner
    left = ratio * (budgets - np.abs(inner).sum(axis=1))
    left += (1 - ratio) * (budgets**2 - np.vecdot(inner, inner)) / 2
    rate = np.vecdot(ratio * np.sign(inner + outer) + (1 - ratio) * inner, step)
    share = 2 * left / (rate + np.sqrt(rate**2 + 2 * (1 - ratio) * np.vecdot(step, step) * left))
    return np.asarray(inner + share[:, None] * step)


def by_search(penalty: Blend, losses: Quadratic, work: Work, residuals: Floats) -> None:
    """`work` holds the answer at the low end of each bracket."""
    ratio, budgets, low = penalty.l1_ratio, work.budget, work.alpha
    shut, strongest = budgets == 0, np.abs(losses.neg_gradient).max(axis=1)
    low[:] = np.where(shut, strongest / ratio, 0.0)
    work.weights[:], residuals[:] = _at(penalty, losses, low.copy())
    work.weights[shut], residuals[shut] = 0.0, 0.0
    rows = searched = np.flatnonzero(penalty.size(work.weights) > budgets)
    # At the optimum, α times the penalty is at most Hw*·w.
    by_budget = np.linalg.norm(losses.neg_gradient[rows], axis=1) / (
        ratio + (1 - ratio) * budgets[rows] / 2
    )
    high = np.minimum(strongest[rows] / ratio, by_budget)
    inner = np.zeros_like(work.weights)  # the answer at the high end
    inner[rows] = _at(penalty, losses.only(rows), high)[0]
    at_low, at_high = (_room(penalty.size(w[rows]), budgets[rows]) for w in (work.weights, inner))
    was_over = np.full(len(rows), np.nan)
    for step in range(MAX_STEPS):
        if not len(rows):
            break
        share = at_low / (at_low - at_high)
        if step > 20 and step % 2:  # The root may be many decades under the high end.
            share = np.where(low[rows] > 0, 1 / (1 + np.sqrt(high / (low[rows] + 1e-300))), 1e-3)
        alphas = low[rows] + share * (high - low[rows])
        weights, found = _at(penalty, losses.only(rows), alphas)
        room = _room(penalty.size(weights), budgets[rows])
        is_over = room < CLOSE
        over, fading = rows[is_over], np.where(is_over == was_over, 0.5, 1.0)
        low[over], work.weights[over], residuals[over] = (
            a[is_over] for a in (alphas, weights, found)
        )
        inner[rows[~is_over]] = weights[~is_over]
        at_low = np.where(is_over, room, fading * at_low)
        at_high, high = np.where(is_over, fading * at_high, room), np.where(is_over, high, alphas)
        goes_on = (np.abs(room) > CLOSE) & (high - low[rows] > 4 * EPSILON * high)
        rows, high, at_low, at_high, was_over = (
            each[goes_on] for each in (rows, high, at_low, at_high, is_over)
        )

    misses = 2 * np.abs(penalty.size(work.weights[searched]) / budgets[searched] - 1)
    residuals[searched] = np.maximum(residuals[searched], misses)
    work.pending[:] = ~(residuals <= TOLERANCE)
    # A tiny budget, or a nearly flat loss, can put the root between two neighbouring values of α.
    if len(short := searched[work.pending[searched]]):
        work.weights[short] = _between(ratio, inner[short], work.weights[short], budgets[short])
        penalty.check(losses, work, residuals)
