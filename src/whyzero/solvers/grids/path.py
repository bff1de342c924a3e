"""The certified optimum of one loss at each alpha of a grid.

Of a wide loss, a few alphas at a time are solved on the coefficients that are likely to enter. One
matrix product then checks all coefficients at all of those alphas, and shows any that were missed.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.grids.problems import GridProblem, OfMoments, OfRows
from whyzero.solvers.grids.steps import advance
from whyzero.solvers.grids.support import new_support
from whyzero.solvers.l2.row_space import RowSpace
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

LONGEST_STEP = 0.6  # the least ratio of one alpha to the last; more are put in between
MIN_RATIO = 0.01  # The path of L2 starts where that of this elastic net does.
ALPHAS_AT_ONCE, CANDIDATES = 17, 200  # of a wide loss
ROOM_BEYOND_THE_RANK = 32


class GridPath(NamedTuple):
    """With a row for each alpha."""

    weights: Floats
    neg_gradients: Floats


def _entry_levels(problem: GridProblem, neg_gradients: Floats) -> Floats:
    """The αρ under which each coefficient would enter. It is 0 for a free one."""
    factors = problem.factors
    return np.asarray(np.abs(neg_gradients) / np.where(factors.is_free, np.inf, factors.l1))


def _fill(problem: GridProblem, penalty: Blend, alphas: Floats, found: Floats, first: int) -> None:
    """The rows of `found` from `first` on, with a new factor whenever the steps ask for one."""
    ratio, size = penalty.l1_ratio, found.shape[1]
    room = min(size, problem.rank + ROOM_BEYOND_THE_RANK) if ratio == 1 else size
    while first < len(alphas):
        last = found[first - 1]
        active = np.flatnonzero((last != 0) | problem.factors.is_free | (ratio == 0))
        smooth, hessian = problem.near(last, active)
        held = new_support(hessian, last, active, problem.factors, ratio, alphas[first], room)
        # What a new factor costs, in steps: its arithmetic, and Python's time.
        cost = 4 + len(active) / 25 + 3e5 / smooth.matrix.size
        patience = math.inf if ratio == 1 and smooth.is_quadratic else cost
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
    """With those whose entry level, as a share of the last alphas, is highest or rising fastest."""
    urgency = shares[-1] + 3 * (shares[-1] - shares[0]).clip(0)
    count = min(CANDIDATES + int(needed.sum()), len(needed))
    return np.sort(np.argpartition(-np.where(needed, np.inf, urgency), count - 1)[:count])


def _solve_stretch(
    problem: GridProblem, penalty: Blend, alphas: Floats, path: GridPath, done: int, terms: Ints
) -> tuple[int, Flags]:
    """Fill the rows from `done` on, using only these terms.

    Returns how many rows now hold, and if that is not all, the terms that the others want.
    """
    (weights, neg_gradients), ratio, since = path, penalty.l1_ratio, max(done - 2, 0)
    found = weights[since:].take(terms, axis=1)
    _fill(problem.only(terms), penalty, alphas[since:], found, done - since)
    weights[done:, terms] = found[done - since :]
    neg_gradients[done:], residuals = problem.judge(ratio, alphas[done:], weights[done:])
    for row in (done + np.flatnonzero(residuals > TOLERANCE)).tolist():
        soon = slice(row, row + 2)
        are_due = _entry_levels(problem, neg_gradients[soon]) > ratio * alphas[soon, None]
        if np.delete(are_due[0], terms).any():
            wanted = are_due.any(axis=0) | weights[row:].any(axis=0)
            weights[row:] = 0
            return row, np.asarray(wanted)
        weights[row] = problem.surely(penalty, alphas[row], weights[row - 1])
        neg_gradients[row] = problem.judge(ratio, alphas[[row]], weights[[row]])[0]
    return len(alphas), problem.factors.is_free


def _screen(problem: GridProblem, penalty: Blend, alphas: Floats, path: GridPath) -> None:
    """A stretch that ends early makes the next one shorter."""
    done, length, wanted = 1, ALPHAS_AT_ONCE, problem.factors.is_free
    while done < len(alphas):
        last, end = slice(max(done - 2, 0), done), done + length
        needed = path.weights[last].any(axis=0) | wanted | problem.factors.is_free
        shares = _entry_levels(problem, path.neg_gradients[last]) / alphas[last, None]
        so_far = GridPath(path.weights[:end], path.neg_gradients[:end])
        terms = _candidates(needed, shares)
        reached, more = _solve_stretch(problem, penalty, alphas[:end], so_far, done, terms)
        wanted = more | wanted if reached == done else more
        done, length = reached, min(2 * (reached - done) + 4, ALPHAS_AT_ONCE)


def _follow(problem: GridProblem, penalty: Blend, wanted: Floats) -> GridPath:
    ratio, (origin, neg_gradient) = penalty.l1_ratio, problem.origin(penalty)
    top = float(_entry_levels(problem, neg_gradient).max(initial=0)) / max(ratio, MIN_RATIO)
    if ratio < MIN_RATIO and top:  # Then the origin is only a start, and no optimum.
        top = max(top, 2 * wanted.max())
    alphas, size = _stops(top, wanted), len(origin)
    path = GridPath(*np.zeros((2, len(alphas), size)))
    path.weights[0], path.neg_gradients[0] = origin, neg_gradient
    if size > 2 * problem.rank + CANDIDATES and ratio > 0:
        _screen(problem, penalty, alphas, path)
    elif len(alphas) > 1:
        _solve_stretch(problem.only(np.arange(size)), penalty, alphas, path, 1, np.arange(size))
    rows = np.minimum(np.searchsorted(-alphas, -wanted), len(alphas) - 1)
    path = GridPath(path.weights[rows], path.neg_gradients[rows])
    for row in np.flatnonzero(wanted == 0).tolist():
        path.weights[row], path.neg_gradients[row] = problem.surely(penalty, 0.0, origin), 0
    return path


def _ridge_in_the_row_space(glm: Glm, penalty: Blend, alphas: Floats) -> GridPath:
    free = glm.factors.is_free
    units = glm.factors.units(0)[~free]
    space = RowSpace(glm.columns[~free] / units[:, None])
    columns = np.vstack([glm.columns[free], space.turned_columns])
    is_penalised = np.arange(len(columns)) >= free.sum()
    turned = glm.with_columns(columns, Factors(1.0 * is_penalised, 1.0 * is_penalised))
    found = _follow(OfRows(turned), penalty, alphas).weights
    weights = np.empty((len(alphas), glm.dimension))
    weights[:, free] = found[:, ~is_penalised]
    weights[:, ~free] = space.turned_back(found[:, is_penalised]) / units
    neg_gradients, residuals = glm.judge(0.0, alphas, weights)
    for row in np.flatnonzero(residuals > TOLERANCE):
        weights[row] = OfRows(glm).surely(penalty, alphas[row], weights[row])
    return GridPath(weights, neg_gradients)


def grid_path(
    loss: Quadratic | Glm, penalty: Blend, alphas: Floats, factors: Factors | None = None
) -> GridPath:
    """For one regression, whose columns are of about unit size. The alphas may be in any order.

    `factors` are those of a quadratic, and none may be 0. A GLM carries its own.
    """
    if isinstance(loss, Quadratic):
        return _follow(OfMoments(loss, factors or Factors.plain(loss.dimension)), penalty, alphas)
    if penalty.l1_ratio == 0 and np.count_nonzero(~loss.factors.is_free) > loss.rows:
        return _ridge_in_the_row_space(loss, penalty, alphas)
    return _follow(OfRows(loss), penalty, alphas)
