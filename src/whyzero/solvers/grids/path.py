"""The certified optimum of one loss at each alpha of a grid.

Of a wide loss, a few alphas at a time are solved on the coefficients that are likely to enter. One
matrix product then checks all coefficients at all of those alphas, and shows any that were missed.
"""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.columns import dense, is_sparse
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.grids.problems import GridProblem, OfMoments, OfRows
from whyzero.solvers.grids.stops import Stops, stops_of
from whyzero.solvers.grids.warm_start import MAX_POINTS
from whyzero.solvers.l2.row_space import RowSpace
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

MIN_RATIO = 0.01  # The path of L2 starts where that of this elastic net does.


class GridPath(NamedTuple):
    """With a row for each alpha. The gradients are known only where the weights are certified."""

    weights: Floats
    neg_gradients: Floats

    def only(self, rows: slice | Ints) -> "GridPath":
        return GridPath(self.weights[rows], self.neg_gradients[rows])


def _entry_levels(problem: GridProblem, neg_gradients: Floats) -> Floats:
    """The αρ under which each coefficient would enter. It is 0 for a free one."""
    factors = problem.factors
    return np.asarray(np.abs(neg_gradients) / np.where(factors.is_free, np.inf, factors.l1))


def _candidates(problem: GridProblem, stops: Stops, path: GridPath, needed: Flags) -> Ints:
    """With those whose entry level, as a share of the last alphas, is highest or rising fastest.

    `stops` and `path` are of the last two optima.
    """
    needed, size = needed | path.weights.any(axis=0) | problem.factors.is_free, len(needed)
    if stops.ratio == 0 or (count := problem.candidates(int(needed.sum()))) == size:
        return np.arange(size)
    shares = _entry_levels(problem, path.neg_gradients) / stops.alphas[:, None]
    urgency = shares[-1] + 3 * (shares[-1] - shares[0]).clip(0)
    return np.sort(np.argpartition(-np.where(needed, np.inf, urgency), count - 1)[:count])


def _check(problem: GridProblem, stops: Stops, path: GridPath, needs_gradients: bool) -> Flags:
    """Write the gradients, and say which rows should be certified and are not."""
    (weights, neg_gradients), has_failed = path, np.zeros(len(stops.alphas), np.bool_)
    is_loose = stops.looseness > 0
    if not is_loose.all():
        rows = ~is_loose if is_loose.any() else slice(None)  # A slice copies nothing.
        neg_gradients[rows], residuals = problem.judge(
            stops.ratio, stops.alphas[rows], weights[rows]
        )
        has_failed[rows] = residuals > TOLERANCE
    if needs_gradients and is_loose.any():
        rows = slice(None) if is_loose.all() else is_loose
        neg_gradients[rows] = problem.neg_gradients(weights[rows])
    return has_failed


def _accept(
    problem: GridProblem, penalty: Blend, stops: Stops, path: GridPath, terms: Ints
) -> tuple[int, Flags]:
    """Of rows that were solved on these terms alone: how many hold, and what the others want."""
    (weights, neg_gradients), is_screened = path, len(terms) < len(problem.factors.l1)
    has_failed = _check(problem, stops, path, is_screened)
    in_doubt = np.flatnonzero(has_failed | (is_screened & (stops.looseness > 0))).tolist()
    if in_doubt:
        kinks = np.outer(stops.ratio * stops.alphas * (1 + stops.looseness), problem.factors.l1)
        are_missed = np.abs(neg_gradients) > kinks
        are_missed[:, terms] = False
    for row in in_doubt:
        if are_missed[row].any():
            wanted = are_missed[row : row + 2].any(axis=0) | weights[row:].any(axis=0)
            weights[row:] = 0
            return row, np.asarray(wanted)
        if has_failed[row]:
            weights[row] = problem.surely(penalty, stops.alphas[row], weights[row])
            neg_gradients[row] = problem.neg_gradients(weights[[row]])
    return len(weights), problem.factors.is_free


def _go_on(
    problem: GridProblem, penalty: Blend, stops: Stops, path: GridPath, done: int, terms: Ints
) -> tuple[int, Flags]:
    """Fill rows from `done` on, while these terms and one Hessian serve. Returns as `_accept`."""
    since, first, total = max(done - MAX_POINTS, 0), done, len(stops.alphas)
    found, part = path.weights[since:].take(terms, axis=1), problem.only(terms)
    steps = part.steps_from(found[done - 1 - since], stops.ratio, stops.alphas[done])
    at_once = problem.alphas_at_once if len(terms) < len(problem.factors.l1) else total
    while True:
        end = min(done + at_once, total)
        reached = since + steps.advance(stops.only(slice(since, end)), found, done - since)
        if reached == first:
            found[done - since] = part.surely(penalty, stops.alphas[done], found[done - 1 - since])
        new = slice(done, max(reached, first + 1))
        path.weights[new, terms] = found[new.start - since : new.stop - since]
        accepted, wanted = _accept(problem, penalty, stops.only(new), path.only(new), terms)
        done += accepted
        if reached < end or done < end or done == total:
            return done, wanted


def _fill(problem: GridProblem, penalty: Blend, stops: Stops, path: GridPath) -> None:
    done, wanted = 1, problem.factors.is_free
    while done < len(stops.alphas):
        last = slice(max(done - 2, 0), done)
        terms = _candidates(problem, stops.only(last), path.only(last), wanted)
        reached, more = _go_on(problem, penalty, stops, path, done, terms)
        done, wanted = reached, more | wanted if reached == done else more


def _follow(problem: GridProblem, penalty: Blend, wanted: Floats, looseness: float) -> GridPath:
    ratio, (origin, neg_gradient) = penalty.l1_ratio, problem.origin(penalty)
    top = float(_entry_levels(problem, neg_gradient).max(initial=0)) / max(ratio, MIN_RATIO)
    if ratio < MIN_RATIO and top:  # Then the origin is only a start, and no optimum.
        top = max(top, 2 * wanted.max())
    stops, size = stops_of(ratio, top, wanted, looseness), len(origin)
    path = GridPath(*np.zeros((2, len(stops.alphas), size)))
    path.weights[0], path.neg_gradients[0] = origin, neg_gradient
    _fill(problem, penalty, stops, path)
    rows = np.minimum(np.searchsorted(-stops.alphas, -wanted), len(stops.alphas) - 1)
    are_in_a_row = (np.diff(rows) == 1).all()  # Then nothing need be copied.
    path = path.only(slice(rows[0], rows[-1] + 1) if are_in_a_row else rows)
    for row in np.flatnonzero(wanted == 0).tolist():
        path.weights[row], path.neg_gradients[row] = problem.surely(penalty, 0.0, origin), 0
    return path


def _as_needed(problem: OfRows, alphas: Floats, looseness: float) -> OfRows:
    """A loose path makes do with rounded columns. With no penalty, their rounding would count."""
    glm = problem.glm
    if not (looseness and alphas.all()) or is_sparse(glm.columns):
        return problem
    return OfRows(glm.changed(columns=glm.columns.astype(np.float32)), problem.start)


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
    narrow = OfRows(turned, start)

    def turned_back(coef: Floats) -> Floats:
        found = turned.by_column(coef)
        weights = np.empty((*found.shape[:-1], len(free)))
        weights[..., free] = found[..., ~is_penalised]
        weights[..., ~free] = space.turned_back(found[..., is_penalised]) / units
        return glm.by_coefficient(weights)

    found = _follow(_as_needed(narrow, alphas, looseness), penalty, alphas, looseness).weights
    path = GridPath(weights := turned_back(found), np.zeros_like(weights))
    stops = Stops(0.0, alphas, np.full(len(alphas), looseness))
    for row in np.flatnonzero(_check(problem, stops, path, needs_gradients=False)):
        # More digits in the narrow problem are cheap, and nearly always enough.
        weights[row] = turned_back(narrow.surely(penalty, alphas[row], found[row]))
        if problem.judge(0.0, alphas[[row]], weights[[row]])[1][0] > TOLERANCE:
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
    """The same for a GLM. `start` is a guess at the free coefficients. See Stops.looseness."""
    problem = OfRows(glm, np.zeros(glm.dimension) if start is None else start)
    is_wide = np.count_nonzero(~glm.column_factors.is_free) > glm.rows
    if penalty.l1_ratio == 0 and is_wide and not is_sparse(glm.columns):
        return _ridge_in_the_row_space(problem, penalty, alphas, looseness)
    return _follow(_as_needed(problem, alphas, looseness), penalty, alphas, looseness)
