"""The certified optimum of one loss at each alpha of a grid.

Of a wide loss, a few alphas at a time are solved on the coefficients that are likely to enter. One
matrix product then checks all coefficients at all of those alphas, and shows any that were missed.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.grids.problems import Labels, Problem, Squares
from whyzero.solvers.grids.steps import advance
from whyzero.solvers.grids.support import LEAST_PIVOT, Support
from whyzero.solvers.l2.path import row_space
from whyzero.solvers.logistic.loss import Logistic
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

LONGEST_STEP = 0.6  # the least ratio of one alpha to the last; more are put in between
LEAST_RATIO = 0.01  # The path of L2 starts where that of this elastic net does.
ALPHAS_AT_ONCE, CANDIDATES = 17, 200  # of a wide loss
ROOM_BEYOND_THE_RANK = 32


class GridPath(NamedTuple):
    """With a row for each alpha."""

    weights: Floats
    pulls: Floats  # the loss's downhill gradient


def _support(
    problem: Problem, hessian: Floats, weights: Floats, active: Ints, ratio: float, alpha: float
) -> Support:
    size, count, is_free = len(weights), len(active), problem.is_free
    room = min(size, problem.rank + ROOM_BEYOND_THE_RANK) if ratio == 1 else size
    room, ridge = max(room, count), alpha * (1 - ratio)
    signs, own, half_step, step = np.zeros((4, room))
    places, factor, is_active = (
        np.empty(room, np.int64),
        np.empty((room, room)),
        np.zeros(size, np.bool_),
    )
    held = Support(places, factor, signs, own, half_step, step, is_active, is_free, ridge)
    diagonal = np.diag_indices(count)
    hessian[diagonal] += ridge * ~is_free[active] + LEAST_PIVOT * count * hessian[diagonal] + 1e-300
    held.factor[:count, :count] = np.linalg.cholesky(hessian)
    held.factor[diagonal] = 1 / held.factor[diagonal]
    held.active[:count], held.is_active[active] = active, True
    held.signs[:count] = np.sign(weights[active]) * (~is_free[active] & (ratio > 0))
    return held


def _fill(problem: Problem, penalty: Blend, alphas: Floats, found: Floats, first: int) -> None:
    """The rows of `found` from `first` on, with a new factor whenever the steps ask for one."""
    ratio = penalty.l1_ratio
    while first < len(alphas):
        last = found[first - 1]
        active = np.flatnonzero((last != 0) | problem.is_free | (ratio == 0))
        smooth, hessian = problem.near(last, active)
        held = _support(problem, hessian, last, active, ratio, alphas[first])
        is_exact = ratio == 1 and not smooth.is_logistic
        # What a new factor costs, in steps: its arithmetic, and Python's time.
        cost = 4 + len(active) / 25 + 3e5 / smooth.matrix.size
        patience = math.inf if is_exact else cost
        reached = advance(smooth, held, len(active), ratio, alphas, found, first, patience)
        if reached == first:
            found[first], reached = problem.surely(penalty, alphas[first], last), first + 1
        first = reached


def _stops(top: float, wanted: Floats) -> Floats:
    """The wanted alphas under the top, with no long step from one to the next."""
    ends = [top, *np.unique(wanted[(wanted > 0) & (wanted < top)])[::-1].tolist()]
    stops = [top]
    for high, low in pairwise(ends):
        if low < LONGEST_STEP * high:
            count = math.ceil(math.log(low / high) / math.log(LONGEST_STEP))
            stops += np.geomspace(high, low, count + 1)[1:-1].tolist()
        stops.append(low)
    return np.array(stops)


def _candidates(needed: Flags, shares: Floats) -> Ints:
    """With those whose pull, as a share of the last alphas, is highest or rising fastest."""
    urgency = shares[-1] + 3 * (shares[-1] - shares[0]).clip(0)
    count = min(CANDIDATES + int(needed.sum()), len(needed))
    return np.sort(np.argpartition(-np.where(needed, np.inf, urgency), count - 1)[:count])


def _solve_stretch(
    problem: Problem, penalty: Blend, alphas: Floats, path: GridPath, done: int, terms: Ints
) -> tuple[int, Flags]:
    """Fill the rows from `done` on, using only these terms.

    Returns how many rows now hold, and if that is not all, the terms that the others want.
    """
    (weights, pulls), ratio, since = path, penalty.l1_ratio, max(done - 2, 0)
    found = weights[since:].take(terms, axis=1)
    _fill(problem.only(terms), penalty, alphas[since:], found, done - since)
    weights[done:, terms] = found[done - since :]
    pulls[done:], residuals = problem.judge(ratio, alphas[done:], weights[done:])
    for row in (done + np.flatnonzero(residuals > TOLERANCE)).tolist():
        if np.delete(np.abs(pulls[row]), terms).max(initial=0) > ratio * alphas[row]:
            soon = slice(row, row + 2)
            are_due = np.abs(pulls[soon]) > ratio * alphas[soon, None]
            wanted = are_due.any(axis=0) | weights[row:].any(axis=0)
            weights[row:] = 0
            return row, np.asarray(wanted)
        weights[row] = problem.surely(penalty, alphas[row], weights[row - 1])
        pulls[row] = problem.judge(ratio, alphas[[row]], weights[[row]])[0]
    return len(alphas), problem.is_free


def _screen(problem: Problem, penalty: Blend, alphas: Floats, path: GridPath) -> None:
    """A stretch that ends early makes the next one shorter."""
    done, length, wanted = 1, ALPHAS_AT_ONCE, problem.is_free
    while done < len(alphas):
        last, end = slice(max(done - 2, 0), done), done + length
        needed = path.weights[last].any(axis=0) | wanted | problem.is_free
        terms = _candidates(needed, np.abs(path.pulls[last]) / alphas[last, None])
        so_far = GridPath(path.weights[:end], path.pulls[:end])
        reached, more = _solve_stretch(problem, penalty, alphas[:end], so_far, done, terms)
        wanted = more | wanted if reached == done else more
        done, length = reached, min(2 * (reached - done) + 4, ALPHAS_AT_ONCE)


def _follow(problem: Problem, penalty: Blend, wanted: Floats) -> GridPath:
    ratio, (origin, pull) = penalty.l1_ratio, problem.origin(penalty)
    top = float(np.abs(pull[~problem.is_free]).max(initial=0)) / max(ratio, LEAST_RATIO)
    # Under L2 the origin is only a start, and no optimum.
    top = top if ratio >= LEAST_RATIO or not top else max(top, 2 * wanted.max())
    alphas, size = _stops(top, wanted), len(origin)
    path = GridPath(*np.zeros((2, len(alphas), size)))
    path.weights[0], path.pulls[0] = origin, pull
    if size > 2 * problem.rank + CANDIDATES and ratio > 0:
        _screen(problem, penalty, alphas, path)
    elif len(alphas) > 1:
        _solve_stretch(problem.only(np.arange(size)), penalty, alphas, path, 1, np.arange(size))
    rows = np.minimum(np.searchsorted(-alphas, -wanted), len(alphas) - 1)
    path = GridPath(path.weights[rows], path.pulls[rows])
    for row in np.flatnonzero(wanted == 0).tolist():
        path.weights[row], path.pulls[row] = problem.surely(penalty, 0.0, origin), 0
    return path


def _ridge_in_the_rows(loss: Logistic, penalty: Blend, alphas: Floats) -> GridPath:
    """L2's optimum lies in the span of the rows, and turning the axes leaves its penalty alone."""
    free, held = loss.is_free, loss.columns[~loss.is_free]
    sizes, vectors = row_space(held)
    columns = np.vstack([loss.columns[free], (vectors * sizes).T])
    turned = Logistic.of_columns(columns, np.arange(len(columns)) < free.sum())
    found, weights = (
        _follow(Labels(turned), penalty, alphas).weights,
        np.empty((len(alphas), len(free))),
    )
    weights[:, free] = found[:, turned.is_free]
    weights[:, ~free] = found[:, ~turned.is_free] / sizes @ vectors.T @ held.T
    pulls, residuals = loss.judge(0.0, alphas, weights)
    for row in np.flatnonzero(residuals > TOLERANCE):
        weights[row] = Labels(loss).surely(penalty, alphas[row], weights[row])
    return GridPath(weights, pulls)


def grid_path(loss: Quadratic | Logistic, penalty: Blend, alphas: Floats) -> GridPath:
    """For one regression, whose columns are of about unit size. The alphas may be in any order."""
    if isinstance(loss, Quadratic):
        return _follow(Squares(loss), penalty, alphas)
    if penalty.l1_ratio == 0 and np.count_nonzero(~loss.is_free) > loss.rows:
        return _ridge_in_the_rows(loss, penalty, alphas)
    return _follow(Labels(loss), penalty, alphas)
