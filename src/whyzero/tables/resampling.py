"""Cut a table's rows into folds and halves, so that related rows never test each other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.tables.design import Design

Split = tuple[Ints, Ints]  # the rows to fit and the rows to test
Fold = list[Split]  # whose tested rows give one error between them
FIRST_TRAINING = 1 / 3  # of a series, which is never tested
GROUP_PARTS = 3  # of a stretch of time, each of which is tested by a fit on the other groups
ENOUGH_TESTS = 20_000  # rows, over all repeats, for a yes/no target
BLOCKS = 10  # into which a series is cut for its halves


def splits(
    rows: Ints, groups: Ints, count: int, rng: np.random.Generator, labels: Floats | None = None
) -> list[Split]:
    """Deal whole groups into `count` folds, in random order. Given labels, class by class."""
    present = np.bincount(groups[rows]) > 0
    members = (present.cumsum() - 1)[groups[rows]]
    turns = rng.permutation(members.max() + 1)
    if labels is not None:
        # The groups with both classes lie between the others, so each class is dealt in one run.
        has_ones, has_zeros = (np.bincount(members, labels[rows] == label) > 0 for label in (1, 0))
        turns = np.lexsort((turns, has_ones.astype(int) - has_zeros)).argsort()
    folds = (turns % count)[members]
    return [(rows.compress(folds != fold), rows.compress(folds == fold)) for fold in range(count)]


def count_groups(design: Design, rows: Ints) -> int:
    return int(np.count_nonzero(np.bincount(design.groups[rows])))


def _labels(design: Design) -> Floats | None:
    """A few far targets are spread like a rare class, or one fold could hold all that they show."""
    return design.target if design.is_logistic else design.far_targets


def _can_be_fitted(design: Design, rows: Ints) -> bool:
    return len(rows) > 1 and not (design.is_logistic and np.ptp(design.target[rows]) == 0)


def has_groups(design: Design) -> bool:
    return bool(design.groups.max() + 1 < len(design.groups))


def _by_size(design: Design, rows: Ints, groups: Ints) -> Ints:
    """By their share of the target's variance, so that the largest are dealt apart."""
    squares = (design.target[rows] - design.target[rows].mean()) ** 2
    shares = np.bincount(design.groups[rows], squares) / (squares.sum() or 1)
    return groups[np.argsort(-shares[groups].round(9), kind="stable")]


def _forwards(design: Design, rows: Ints, count: int, rng: np.random.Generator) -> list[Fold]:
    """Each stretch is tested by a fit on what came before it, and on other groups.

    Every group is tested in every stretch, or the luck of which were drawn would swamp the rest.
    """
    assert design.times is not None
    times, groups = design.times, design.groups
    cuts = [*np.quantile(times[rows], np.linspace(FIRST_TRAINING, 1, count + 1)[:-1]), np.inf]
    found = []
    for start, end in pairwise(cuts):
        before = rows[times[rows] < start]
        stretch = rows[(start <= times[rows]) & (times[rows] < end)]
        fold = [(before, stretch)]
        if has_groups(design):
            present = _by_size(design, rows, rng.permutation(np.unique(groups[stretch])))
            parts = [present[first::GROUP_PARTS] for first in range(GROUP_PARTS)]
            fold = [
                (before[~np.isin(groups[before], part)], stretch[np.isin(groups[stretch], part)])
                for part in parts
            ]
        if fold := [split for split in fold if _can_be_fitted(design, split[0]) and len(split[1])]:
            found.append(fold)
    return found


def folds(design: Design, rows: Ints, count: int, rng: np.random.Generator) -> list[Fold]:
    """A series with too few distinct times to go forwards is dealt like any other table."""
    if design.times is not None and len(forwards := _forwards(design, rows, count, rng)) > 1:
        return forwards
    count = min(count, count_groups(design, rows))
    return [[split] for split in splits(rows, design.groups, count, rng, _labels(design))]


def over_the_fold(errors: Sequence[Floats], fold: Fold) -> Floats:
    """The mean for its tested rows, from that of each split."""
    if len(fold) == 1:
        return errors[0]
    return np.asarray(np.average(errors, axis=0, weights=[len(testing) for _, testing in fold]))


def repeats_needed(design: Design, repeats: int) -> int:
    """Going forwards through a series involves little or no chance, so it is done once.

    Repeats only average out the luck of the deal. With many rows there is little of that, and each
    logistic fit is dear.
    """
    if design.times is not None:
        return 1
    return min(repeats, -(-ENOUGH_TESTS // len(design.target))) if design.is_logistic else repeats


def halves(design: Design, pairs: int, rng: np.random.Generator) -> Iterator[Split]:
    """That many random splits in two. The halves of a series are made of stretches."""
    rows, units = np.arange(len(design.target)), design.groups
    for _ in range(pairs):
        if design.times is not None and not has_groups(design):
            passed = np.searchsorted(design.times, design.times) / len(rows)
            units = ((passed + rng.random()) % 1 * BLOCKS).astype(np.int64)
        split = splits(rows, units if np.ptp(units) else rows, 2, rng, _labels(design))[0]
        if design.is_logistic and not all(_can_be_fitted(design, half) for half in split):
            split = splits(rows, rows, 2, rng, design.target)[0]  # One stretch holds a whole class.
        yield split
