"""Values that lie far from the rest of their column, or that are spelled like a code."""

import re

import numpy as np

from whyzero.arrays import Flags, Floats, Ints

# How many times the range of all other cells must lie between them and a far one. A column of few
# values has a narrow range, and needs more.
GAP, GAP_AMONG_FEW_VALUES, FEW_VALUES = 2, 4, 10
MAX_CELLS, MAX_SHARE = 5, 0.05  # at each end. A value that recurs more often is data,
CODE = re.compile(r"-?(9{2,}[0-9]?|8{3,}|7{3,})(\.9+)?")  # unless it is spelled like "missing".
# What surveys write for "not known" or "refused", beside two answers.
SHORT_CODES = {-9, -8, -7, 7, 8, 9, 77, 88, 97, 98}
ANSWERS = ({0, 1}, {1, 2}, {-1, 1}, {-1, 1, 2})  # In the last, −1 is a code too.
MIN_ROWS = 20


def is_code(value: float) -> bool:
    return bool(CODE.fullmatch(f"{value:.12g}"))


def _beside_two_answers(values: Floats, distinct: Floats) -> Flags:
    if len(distinct) <= FEW_VALUES:
        answers = [v for v in distinct.tolist() if v not in SHORT_CODES and not is_code(v)]
        if {*answers} in ANSWERS:
            is_answer = np.isin(values, answers[-2:])
            coded = np.asarray(~is_answer & ~np.isnan(values))
            if coded.sum() < is_answer.sum():
                return coded
    return np.full(len(values), False)


def codes_beside_two_answers(values: Floats) -> Flags:
    """Such as the 9s in a column of 0 and 1."""
    return _beside_two_answers(values, np.unique(values[~np.isnan(values)]))


def far_cells(values: Floats, with_short_codes: bool = True) -> Flags:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if counts.sum() < MIN_ROWS:
        return np.full(len(values), False)
    if with_short_codes and (coded := _beside_two_answers(values, distinct)).any():
        return coded

    # Most columns have no gap near either end that is as wide as even their innermost values.
    inner = distinct[MAX_CELLS:-MAX_CELLS]
    if len(inner) and np.diff(distinct).max() <= GAP * (inner[-1] - inner[0]):
        return np.full(len(values), False)

    def ends(outermost: Floats, tally: Ints) -> list[int]:
        """How many of the outermost values might be far."""
        is_data = [not is_code(value) for value in outermost[:MAX_CELLS]]
        cells, most = tally[:MAX_CELLS], min(MAX_CELLS, MAX_SHARE * tally.sum())
        possible = (np.cumsum(cells * is_data) <= most) & (2 * cells.cumsum() < tally.sum())
        return [*range(np.count_nonzero(possible) + 1)]

    lowest, highest = distinct[0], distinct[-1]
    for below in ends(distinct, counts):
        for above in ends(distinct[::-1], counts[::-1]):
            rest = distinct[below : len(distinct) - above]
            if len(rest) < 2:
                continue
            gap = (rest[-1] - rest[0]) * (GAP if len(rest) >= FEW_VALUES else GAP_AMONG_FEW_VALUES)
            apart_below = not below or rest[0] - distinct[below - 1] > gap
            if apart_below and (not above or distinct[-above] - rest[-1] > gap):
                lowest, highest = max(lowest, rest[0]), min(highest, rest[-1])
    return np.asarray((values < lowest) | (values > highest))
