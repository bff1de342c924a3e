"""Cut a problem's rows into folds and halves, so that related rows never test each other."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.problem import Problem

Split = tuple[Ints, Ints]  # the rows to fit and the rows to test
Fold = list[Split]  # whose tested rows give one error between them
FIRST_TRAINING = 1 / 3  # of a series, which is never tested
GROUP_PARTS = 3  # of a stretch of time, each of which is tested by a fit on the other groups
ENOUGH_TESTS = 20_000  # rows, over all repeats, where each fit takes Newton steps
BLOCKS = 10  # into which a series is cut for its halves


def _runs(members: Ints, labels: Ints) -> Ints:
    """For each group, the run in which it is dealt: that of its rarest class.

    Of two classes, the groups with both lie between the others, so each class is dealt in one run.
    """
    if labels.max() <= 1:
        has_ones, has_zeros = (np.bincount(members, labels == label) > 0 for label in (1, 0))
        return np.asarray(has_ones.astype(int) - has_zeros)
    rarities = np.bincount(labels).argsort(kind="stable").argsort()
    runs = np.full(members.max() + 1, len(rarities))
    np.minimum.at(runs, members, rarities[labels])
    return runs


def splits(
    rows: Ints, groups: Ints, count: int, rng: np.random.Generator, labels: Floats | None = None
) -> list[Split]:
    """Deal whole groups into `count` folds, in random order. Given labels, class by class."""
    present = np.bincount(groups[rows]) > 0
    members = (present.cumsum() - 1)[groups[rows]]
    turns = rng.permutation(members.max() + 1)
    if labels is not None:
        order, runs = np.empty_like(turns), _runs(members, labels[rows].astype(np.int64))
        order[turns] = np.arange(len(turns))
        turns[order[runs[order].astype(np.int16).argsort(kind="stable")]] = np.arange(len(turns))
    return _by_id(rows, (turns % count)[members], np.arange(count))


def _by_id(rows: Ints, ids: Ints, distinct: Ints) -> list[Split]:
    return [(rows.compress(ids != each), rows.compress(ids == each)) for each in distinct]


def _units(problem: Problem) -> Ints:
    return np.arange(len(problem.y)) if problem.groups is None else problem.groups


def count_units(problem: Problem, rows: Ints) -> int:
    """Groups, or else rows."""
    return int(np.count_nonzero(np.bincount(_units(problem)[rows])))


def _strata(problem: Problem) -> Floats | None:
    return problem.y if problem.loss.has_classes else problem.strata


def can_be_fitted(problem: Problem, rows: Ints) -> bool:
    """Some rows, with every class."""
    if not problem.loss.has_classes:
        return len(rows) > 1
    classes = np.count_nonzero(np.bincount(problem.y[rows].astype(np.int64)))
    return bool(classes == max((2, *problem.outputs)))


def _by_size(problem: Problem, rows: Ints, groups: Ints) -> Ints:
    """By their share of the target's variance, so that the largest are dealt apart."""
    squares = (problem.y[rows] - problem.y[rows].mean()) ** 2
    shares = np.bincount(_units(problem)[rows], squares) / (squares.sum() or 1)
    return groups[np.argsort(-shares[groups].round(9), kind="stable")]


def _forwards(problem: Problem, rows: Ints, count: int, rng: np.random.Generator) -> list[Fold]:
    """Each stretch is tested by a fit on what came before it, and on other groups.

    Every group is tested in every stretch, or the luck of which were drawn would swamp the rest.
    """
    assert problem.times is not None
    times, groups = problem.times, problem.groups
    cuts = [*np.quantile(times[rows], np.linspace(FIRST_TRAINING, 1, count + 1)[:-1]), np.inf]
    found = []
    for start, end in pairwise(cuts):
        before = rows[times[rows] < start]
        stretch = rows[(start <= times[rows]) & (times[rows] < end)]
        fold = [(before, stretch)]
        if groups is not None:
            present = _by_size(problem, rows, rng.permutation(np.unique(groups[stretch])))
            parts = [present[first::GROUP_PARTS] for first in range(GROUP_PARTS)]
            fold = [
                (before[~np.isin(groups[before], part)], stretch[np.isin(groups[stretch], part)])
                for part in parts
            ]
        if fold := [split for split in fold if can_be_fitted(problem, split[0]) and len(split[1])]:
            found.append(fold)
    return found


def folds(problem: Problem, rows: Ints, count: int, rng: np.random.Generator) -> list[Fold]:
    """The user's own, or stretches of time. Where these rows have too few of those, random ones."""
    if problem.fold_ids is not None and len(ids := np.unique(problem.fold_ids[rows])) > 1:
        return [[split] for split in _by_id(rows, problem.fold_ids[rows], ids)]
    if problem.times is not None and len(forwards := _forwards(problem, rows, count, rng)) > 1:
        return forwards
    count = min(count, count_units(problem, rows))
    return [[split] for split in splits(rows, _units(problem), count, rng, _strata(problem))]


def repeats_needed(problem: Problem, repeats: int) -> int:
    """Given folds and a series involve little or no chance, so they are validated once.

    Repeats only average out the luck of the deal. With many rows there is little of that, and a
    fit that needs its rows is dear.
    """
    if problem.times is not None or problem.fold_ids is not None:
        return 1
    if problem.loss.is_quadratic:
        return repeats
    return min(repeats, -(-ENOUGH_TESTS // len(problem.y)))


def halves(problem: Problem, pairs: int, rng: np.random.Generator) -> Iterator[Split]:
    """That many random splits in two. The halves of a series are made of stretches."""
    rows, units = problem.rows, _units(problem)
    for _ in range(pairs):
        if problem.times is not None and problem.groups is None:
            passed = np.searchsorted(problem.times, problem.times) / len(rows)
            units = ((passed + rng.random()) % 1 * BLOCKS).astype(np.int64)
        split = splits(rows, units if np.ptp(units) else rows, 2, rng, _strata(problem))[0]
        if problem.loss.has_classes and not all(can_be_fitted(problem, half) for half in split):
            split = splits(rows, rows, 2, rng, problem.y)[0]  # One stretch holds a whole class.
        yield split
