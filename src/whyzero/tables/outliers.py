"""Cells so far outside their column that they would decide every fit, as a typed 9999 does."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.tables.reading.columns import Category, Quantity

# How many times the range of all other cells must lie between them and a wild one. A column of few
# values has a narrow range, and needs more.
GAP, GAP_AMONG_FEW_VALUES, FEW_VALUES = 2, 20, 10
MOST_CELLS, MOST_SHARE = 5, 0.05  # at each end. A value that recurs more often is data,
CODE = re.compile(r"-?(9{2,}[0-9]?|8{3,}|7{3,})(\.9+)?")  # unless it is spelled like "missing".
LEAST_ROWS = 20
MOST_NAMED = 5


def wild_cells(values: Floats) -> Flags:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if counts.sum() < LEAST_ROWS:
        return np.full(len(values), False)

    # Most columns have no gap near either end that is as wide as even their innermost values.
    inner = distinct[MOST_CELLS:-MOST_CELLS]
    if len(inner) and np.diff(distinct).max() <= GAP * (inner[-1] - inner[0]):
        return np.full(len(values), False)

    def ends(outermost: Floats, tally: Ints) -> list[int]:
        """How many of the outermost values might be wild."""
        is_data = [not CODE.fullmatch(f"{value:.12g}") for value in outermost[:MOST_CELLS]]
        cells, most = tally[:MOST_CELLS], min(MOST_CELLS, MOST_SHARE * tally.sum())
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


def set_aside(
    contents: dict[str, Quantity | Category], target: str, row_numbers: Ints, notes: list[str]
) -> tuple[Flags, dict[str, list[float]]]:
    """Empty the wild cells. Returns the rows that stay, and each column's wild values.

    A row goes if its target is extreme too.
    """
    numbers: Mapping[str, Floats] = {
        name: each.values
        for name, each in contents.items()
        if isinstance(each, Quantity) and each.kind != "date"
    }
    found = {name: np.flatnonzero(wild_cells(values)) for name, values in numbers.items()}
    cells = sorted((row, name) for name, rows in found.items() for row in rows.tolist())
    stays, response = (
        np.full(len(row_numbers), True),
        numbers.get(target, np.zeros(len(row_numbers))),
    )
    alike = defaultdict(list)
    for name, rows in found.items():
        if len(rows):
            others, own = np.delete(response, rows), response[rows]
            is_usual = (others.min() - others.std() <= own) & (own <= others.max() + others.std())
            stays[rows] &= is_usual & (name != target)
    for row, name in cells:
        alike[name, numbers[name][row]].append(row)
    for (name, value), (row, *more) in [*alike.items()][:MOST_NAMED]:
        also = f", here and in {len(more):,} more" if more else ""
        fate = "It is taken as empty." if stays[row] else "The row is left out."
        notes.append(
            f"Row {row_numbers[row]}, column {name}: {value:.12g} "
            f"lies far outside the rest of its column{also}. {fate}"
        )
    if len(cells) > min(len(alike), MOST_NAMED):
        notes.append(
            f"Such cells in all: {len(cells):,}. "
            f"Rows left out for them: {np.count_nonzero(~stays):,}."
        )
    if cells:
        notes.append("To fit such cells as they are, set outliers to keep.")
    for name, rows in found.items():
        if len(rows) and isinstance(content := contents[name], Quantity):
            values = content.values.copy()
            values[rows] = np.nan
            contents[name] = Quantity(content.spelling, values)
    return stays, {
        name: np.unique(numbers[name][rows]).tolist() for name, rows in found.items() if len(rows)
    }
