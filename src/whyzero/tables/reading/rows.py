"""Which rows of a table are used, and which of them belong together."""

import math
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Ints
from whyzero.errors import Refusal
from whyzero.tables.limits import OUTER_FOLDS
from whyzero.tables.notes import first_few, note
from whyzero.tables.reading.columns import read_category
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.numbers import Readings, read_numbers

TOTAL = r"^(grand |sub-?)?totals?\b|\btotal$|^(sum|summe|gesamt):?$|合计|总计|小计"
AVERAGE = r"^(average|mean|mittelwert|平均值?):?$"
LABEL_COLUMNS = 5  # Labels are looked for in the first few.


def _labelled(grid: Grid, pattern: str) -> Flags:
    found = np.zeros(len(grid.row_numbers), dtype=np.bool_)
    for cells in islice(grid.columns.values(), LABEL_COLUMNS):
        if pa.types.is_string(cells.type):
            found |= pc.match_substring_regex(cells, pattern, ignore_case=True).to_numpy()
    return found


def _agrees(column: Readings, row: int, over: Flags, average: bool = False) -> bool:
    """Whether a cell is the sum or the mean of two or more rows of its column, but for rounding."""
    return int(over.sum()) > 1 and any(
        values[row] != 0
        and math.isclose(
            values[row], np.nansum(values[over]) / (over.sum() if average else 1), rel_tol=1e-3
        )
        for values in column.by_decimal.values()
    )


def _summary_rows(grid: Grid, target: Readings, kept: Flags) -> Flags:
    """Rows of totals and averages. A label alone is not enough: "average" may be a level."""
    places = np.arange(len(kept))
    at_an_end = np.isin(places, np.r_[places[kept][:2], places[kept][-3:]])
    totals, averages = _labelled(grid, TOTAL) & kept, _labelled(grid, AVERAGE) & kept & at_an_end
    data = kept & ~totals & ~averages

    def is_total(row: int) -> bool:
        block = data & (places < row) & (places > places[:row][totals[:row]].max(initial=-1))
        return _agrees(target, row, data) or _agrees(target, row, block)

    found = totals & all(map(is_total, places[totals]))
    for row in places[averages]:
        found[row] = _agrees(target, row, data, average=True)
    for row in places[kept][-1:] if not found.any() else ():  # as AutoSum leaves it, with no label
        above = kept & (places < row)
        if _agrees(target, row, above):
            filled = [cells for cells in grid.columns.values() if cells[int(row)].as_py()]
            sums = sum(_agrees(read_numbers(cells), row, above) for cells in filled)
            found[row] = 2 * sums > len(filled)
    return found


def rows_to_keep(grid: Grid, target: str) -> Flags:
    """Also notes what is left out."""
    readings = read_numbers(grid.columns[target])
    kept = ~readings.empty
    if not readings.mostly_numbers():  # Beside one other answer, "None" or "-" is the second.
        words = pc.utf8_lower(grid.columns[target])
        if len(words.filter(kept).unique()) == 1:
            kept |= pc.is_in(words, pa.array(["none", "-", "–"])).to_numpy()
    if missing := int((~kept).sum()):
        grid.notes.append(note("no_target", count=missing))
    if (summaries := _summary_rows(grid, readings, kept)).any():
        grid.notes.append(note("totals", rows=first_few(grid.row_numbers[summaries])))
    return kept & ~summaries


def read_groups(cells: pa.ChunkedArray, name: str, row_numbers: Ints, kind: str = "group") -> Ints:
    groups = read_category(cells)
    places = groups.codes
    if groups.levels[0] == "":
        raise Refusal(f"row {row_numbers[places.argmin()]}, column {name!r}: the {kind} is empty")
    # Numbered by first appearance, so that the spelling of the labels cannot matter.
    return np.unique(np.unique(places, return_index=True)[1][places], return_inverse=True)[1]


def check_enough(count: int, unit: str, folds: int) -> None:
    needed = max(OUTER_FOLDS, math.ceil(folds * OUTER_FOLDS / (OUTER_FOLDS - 1)))
    if count < needed:
        raise Refusal(
            f"too few {unit} with a target: it has {count}, and {folds} folds inside "
            f"{OUTER_FOLDS} outer folds need {needed}"
        )
