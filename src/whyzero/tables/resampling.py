"""Cut a table's rows into folds and halves, so that related rows never test each other."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from whyzero.arrays import Ints
from whyzero.tables.design import Design

Split = tuple[Ints, Ints]  # the rows to fit and the rows to test
FIRST_TRAINING = 1 / 3  # of a series, which is never tested
BLOCKS = 10  # into which a series is cut for its halves


def splits(rows: Ints, groups: Ints, count: int, rng: np.random.Generator) -> list[Split]:
    """Deal whole groups into `count` folds, in random order."""
    members = np.unique(groups[rows], return_inverse=True)[1]
    folds = (rng.permutation(members.max() + 1) % count)[members]
    return [(rows[folds != fold], rows[folds == fold]) for fold in range(count)]


def _has_groups(design: Design) -> bool:
    return bool(design.groups.max() + 1 < len(design.groups))


def _forwards(design: Design, rows: Ints, count: int, rng: np.random.Generator) -> list[Split]:
    """Each stretch is tested by a fit on what came before it, and on other groups."""
    assert design.times is not None
    times = design.times
    cuts = [*np.quantile(times[rows], np.linspace(FIRST_TRAINING, 1, count + 1)[:-1]), np.inf]
    found = []
    for start, end in pairwise(cuts):
        before, testing = (
            rows[times[rows] < start],
            rows[(start <= times[rows]) & (times[rows] < end)],
        )
        if _has_groups(design) and len(testing):
            present = rng.permutation(np.unique(design.groups[testing]))
            tested = present[: -(-len(present) // 3)]
            before, testing = (
                before[~np.isin(design.groups[before], tested)],
                testing[np.isin(design.groups[testing], tested)],
            )
        if len(before) > 1 and len(testing):
            found.append((before, testing))
    return found


def folds(design: Design, rows: Ints, count: int, rng: np.random.Generator) -> list[Split]:
    """A series with too few distinct times to go forwards is dealt like any other table."""
    if design.times is not None and len(forwards := _forwards(design, rows, count, rng)) > 1:
        return forwards
    return splits(rows, design.groups, min(count, len(np.unique(design.groups[rows]))), rng)


def repeated_folds(
    design: Design, rows: Ints, count: int, repeats: int, rng: np.random.Generator
) -> list[list[Split]]:
    """Going forwards through one series involves no chance, so it is done once."""
    is_fixed = design.times is not None and not _has_groups(design)
    return [folds(design, rows, count, rng) for _ in range(1 if is_fixed else repeats)]


def halves(design: Design, pairs: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Both halves of each of that many random splits. Those of a series are made of stretches."""
    rows, units = np.arange(len(design.target)), design.groups
    for _ in range(pairs):
        if design.times is not None and not _has_groups(design):
            passed = np.searchsorted(design.times, design.times) / len(rows)
            units = ((passed + rng.random()) % 1 * BLOCKS).astype(np.int64)
        for half, _ in splits(rows, units if np.ptp(units) else rows, 2, rng):
            yield half
