"""The certified optimum of one loss at each alpha of a grid.

Of a wide loss, a few alphas at a time are solved on the coefficients that are likely to enter. One
matrix product then checks all coefficients at all of those alphas, and shows any that were missed.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.columns import dense, is_sparse
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.grids.problems import GridProblem, OfMoments, OfRows
from whyzero.solvers.grids.steps import advance
from whyzero.solvers.grids.stops import Stops, stops_of
from whyzero.solvers.grids.support import new_support
from whyzero.solvers.l2.row_space import RowSpace
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

MIN_RATIO = 0.01  # The path of L2 starts where that of this elastic net does.
ALPHAS_AT_ONCE, CANDIDATES = 17, 200  # of a wide loss
ROOM_BEYOND_THE_RANK = 32


class GridPath(NamedTuple):
    """With a row for each alpha. The gradients are known only where the weights are certified."""

    weights: Floats
    neg_gradients: Floats


def _entry_levels(problem: GridProblem, neg_gradients: Floats) -> Floats:
    """The αρ under which each coefficient would enter. It is 0 for a free one."""
    factors = problem.factors
    return np.asarray(np.abs(neg_gradients) / np.where(factors.is_free, np.inf, factors.l1))


def _fill(problem: GridProblem, penalty: Blend, stops: Stops, found: Floats, first: int) -> None:
    """The rows of `found` from `first` on, with a new factor whenever the steps ask for one."""
    ratio, alphas, size = stops.ratio, stops.alphas, found.shape[1]
    room = min(size, problem.rank + ROOM_BEYOND_THE_RANK) if ratio == 1 else size
    while first < len(alphas):
        last = found[first - 1]
        active = np.flatnonzero((last != 0) | problem.factors.is_free | (ratio == 0))
        smooth, hessian = problem.near(last, active)
        held = new_support(hessian, last, active, problem.factors, ratio, alphas[first], room)
        # What a new factor costs, in steps: its arithmetic, and Python's time.
        cost = 4 + len(active) / 25 + 3e5 / smooth.matrix.size
        patience = math.inf if ratio == 1 and smooth.is_quadratic else cost
        reached = advance(smooth, held, len(active), stops, found, first, patience)
        if reached == first:
            found[first], reached = problem.surely(penalty, alphas[first], last), first + 1
        first = reached


def _candidates(needed: Flags, shares: Floats) -> Ints:
    """With those whose entry level, as a share of the last alphas, is highest or rising fastest."""
    urgency = shares[-1] + 3 * (shares[-1] - shares[0]).clip(0)
    count = min(CANDIDATES + int(needed.sum()), len(needed))
    return np.sort(np.argpartition(-np.where(needed, np.inf, urgency), count - 1)[:count])


def _check(problem: GridProblem, stops: Stops, path: GridPath, needs_gradients: bool) -> Flags:
    """Write the gradients, and say which rows should be certified and are not."""
    (weights, neg_gradients), has_failed = path, np.zeros(len(stops.alphas), np.bool_)
    is_loose = stops.looseness > 0
    if len(exact := np.flatnonzero(~is_loose)):
        rows = exact if is_loose.any() else slice(None)
        neg_gradients[rows], residuals = problem.judge(
            stops.ratio, stops.alphas[rows], weights[rows]
        )
        has_failed[rows] = residuals > TOLERANCE
    if needs_gradients and is_loose.any():
        neg_gradients[is_loose] = problem.neg_gradients(weights[is_loose])
    return has_failed


def _solve_stretch(
    problem: GridProblem, penalty: Blend, stops: Stops, path: GridPath, done: int, terms: Ints
) -> tuple[int, Flags]:
    """Fill the rows from `done` on, using only these terms.

    Returns how many rows now hold, and if that is not all, the terms that the others want.
    """
    (weights, neg_gradients), (ratio, alphas, looseness) = path, stops
    since, is_screened = max(done - 2, 0), len(terms) < weights.shape[1]
    found = weights[since:].take(terms, axis=1)
    _fill(problem.only(terms), penalty, stops.only(slice(since, None)), found, done - since)
    weights[done:, terms] = found[done - since :]
    new = GridPath(weights[done:], neg_gradients[done:])
    has_failed = _check(problem, stops.only(slice(done, None)), new, is_screened)
    is_in_doubt = has_failed | (is_screened & (looseness[done:] > 0))
    for row in (done + np.flatnonzero(is_in_doubt)).tolist():
        kinks = ratio * alphas[row : row + 2] * (1 + looseness[row])
        if np.delete(_entry_levels(problem, neg_gradients[row]) > kinks[0], terms).any():
            are_due = _entry_levels(problem, neg_gradients[row : row + 2]) > kinks[:, None]
            wanted = are_due.any(axis=0) | weights[row:].any(axis=0)
            weights[row:] = 0
            return row, np.asarray(wanted)
        if has_failed[row - done]:
            weights[row] = problem.surely(penalty, alphas[row], weights[row - 1])
            neg_gradients[row] = problem.neg_gradients(weights[[row]])
    return len(alphas), problem.factors.is_free


def _screen(problem: GridProblem, penalty: Blend, stops: Stops, path: GridPath) -> None:
    """A stretch that ends early makes the next one shorter."""
    done, length, wanted, alphas = 1, ALPHAS_AT_ONCE, problem.factors.is_free, stops.alphas
    while done < len(alphas):
        last, end = slice(max(done - 2, 0), done), done + length
        needed = path.weights[last].any(axis=0) | wanted | problem.factors.is_free
        shares = _entry_levels(problem, path.neg_gradients[last]) / alphas[last, None]
        so_far = GridPath(path.weights[:end], path.neg_gradients[:end])
        terms = _candidates(needed, shares)
        reached, more = _solve_stretch(
            problem, penalty, stops.only(slice(end)), so_far, done, terms
        )
        wanted = more | wanted if reached == done else more
        done, length = reached, min(2 * (reached - done) + 4, ALPHAS_AT_ONCE)


def _follow(problem: GridProblem, penalty: Blend, wanted: Floats, looseness: float) -> GridPath:
    ratio, (origin, neg_gradient) = penalty.l1_ratio, problem.origin(penalty)
    top = float(_entry_levels(problem, neg_gradient).max(initial=0)) / max(ratio, MIN_RATIO)
    if ratio < MIN_RATIO and top:  # Then the origin is only a start, and no optimum.
        top = max(top, 2 * wanted.max())
    stops, size = stops_of(ratio, top, wanted, looseness), len(origin)
    path = GridPath(*np.zeros((2, len(stops.alphas), size)))
    path.weights[0], path.neg_gradients[0] = origin, neg_gradient
    if size > problem.cheap_terms + CANDIDATES and ratio > 0:
        _screen(problem, penalty, stops, path)
    elif len(stops.alphas) > 1:
        _solve_stretch(problem.only(np.arange(size)), penalty, stops, path, 1, np.arange(size))
    rows = np.minimum(np.searchsorted(-stops.alphas, -wanted), len(stops.alphas) - 1)
    if not np.array_equal(rows, np.arange(len(stops.alphas))):
        path = GridPath(path.weights[rows], path.neg_gradients[rows])
    for row in np.flatnonzero(wanted == 0).tolist():
        path.weights[row], path.neg_gradients[row] = problem.surely(penalty, 0.0, origin), 0
    return path


def _ridge_in_the_row_space(
    problem: OfRows, penalty: Blend, alphas: Floats, looseness: float
) -> GridPath:
    glm, factors = problem.glm, problem.glm.column_factors
    free, columns = factors.is_free, dense(glm.columns)
    units = factors.units(0)[~free]
    space = RowSpace(columns[~free] / units[:, None])
    columns = np.vstack([columns[free], space.turned_columns])
    is_penalised = np.arange(len(columns)) >= free.sum()
    turned = glm.with_columns(columns, Factors(1.0 * is_penalised, 1.0 * is_penalised))
    start = np.zeros(turned.dimension)
    start[turned.factors.is_free] = problem.start[glm.factors.is_free]
    found = turned.by_column(_follow(OfRows(turned, start), penalty, alphas, looseness).weights)
    weights = np.empty((*found.shape[:-1], len(free)))
    weights[..., free] = found[..., ~is_penalised]
    weights[..., ~free] = space.turned_back(found[..., is_penalised]) / units
    path = GridPath(weights := glm.by_coefficient(weights), np.zeros_like(weights))
    stops = Stops(0.0, alphas, np.full(len(alphas), looseness))
    for row in np.flatnonzero(_check(problem, stops, path, needs_gradients=False)):
        weights[row] = problem.surely(penalty, alphas[row], weights[row])
    return path


def grid_path(
    loss: Quadratic, penalty: Blend, alphas: Floats, factors: Factors | None = None
) -> GridPath:
    """For one regression, whose columns are of about unit size. The alphas may be in any order.

    No factor may be 0.
    """
    return _follow(OfMoments(loss, factors or Factors.plain(loss.dimension)), penalty, alphas, 0.0)


def glm_path(
    glm: Glm, penalty: Blend, alphas: Floats, start: Floats | None = None, looseness: float = 0.0
) -> GridPath:
    """The same for a GLM. `start` is a guess at the free coefficients. For `looseness`, see Stops."""
    problem = OfRows(glm, np.zeros(glm.dimension) if start is None else start)
    is_wide = np.count_nonzero(~glm.column_factors.is_free) > glm.rows
    if penalty.l1_ratio == 0 and is_wide and not is_sparse(glm.columns):
        return _ridge_in_the_row_space(problem, penalty, alphas, looseness)
    return _follow(problem, penalty, alphas, looseness)
