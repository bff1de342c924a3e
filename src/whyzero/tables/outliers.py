"""Cells so far outside their column that they would decide every fit, as a typed 9999 does."""

from collections.abc import Mapping

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.tables.reading.columns import Category, Quantity

# How many times the range of all other cells must lie between them and a wild one. A column of few
# values has a narrow range, and needs more.
GAP, GAP_AMONG_FEW_VALUES, FEW_VALUES = 2, 20, 10
MOST_CELLS, MOST_SHARE = 3, 0.05  # The share is for one repeated value, which is a code.
LEAST_ROWS = 20
MOST_NAMED = 5


def wild_cells(values: Floats) -> Flags:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if counts.sum() < LEAST_ROWS:
        return np.full(len(values), False)

    def ends(tally: Ints) -> list[int]:
        """How many of the outermost values might be wild."""
        few = [
            n
            for n in range(1, MOST_CELLS + 1)
            if tally[:n].sum() <= min(MOST_CELLS, MOST_SHARE * tally.sum())
        ]
        is_a_code = tally[0] <= MOST_SHARE * tally.sum()
        return [0, *few] if few or not is_a_code else [0, 1]

    lowest, highest = distinct[0], distinct[-1]
    for below in ends(counts):
        for above in ends(counts[::-1]):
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
) -> Flags:
    """Empty the wild cells, and say which rows stay. A row goes if its target is extreme too."""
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
    for row, name in cells:
        others = np.delete(response, found[name])
        stays[row] &= (
            name != target
            and others.min() - others.std() <= response[row] <= others.max() + others.std()
        )
    for row, name in cells[:MOST_NAMED]:
        fate = "It is taken as empty." if stays[row] else "The row is left out."
        notes.append(
            f"Row {row_numbers[row]}, column {name}: {numbers[name][row]:.12g} "
            f"lies far outside the rest of its column. {fate}"
        )
    if len(cells) > MOST_NAMED:
        notes.append(
            f"So do {len(cells) - MOST_NAMED:,} more cells. "
            f"Rows left out for this: {np.count_nonzero(~stays):,}."
        )
    if cells:
        notes.append("To fit such cells as they are, set outliers to keep.")
    for name, rows in found.items():
        if len(rows) and isinstance(content := contents[name], Quantity):
            values = content.values.copy()
            values[rows] = np.nan
            contents[name] = Quantity(content.kind, values)
    return stays
