"""Which rows of a table are used, and which of them belong together."""

import math
import re
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.limits import MIN_ROWS_OF_A_CLASS, OUTER_FOLDS
from whyzero.tables.notes import first_few, note
from whyzero.tables.reading.columns import read_category
from whyzero.tables.reading.dates import looks_like_a_date, looks_like_a_duration
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.numbers import Readings, read_numbers

TOTAL = r"^(grand |sub-?)?totals?\b|\btotal$|^(sum|summe|gesamt):?$|合计|总计|小计"
AVERAGE = r"^(average|mean|mittelwert|平均值?):?$"
YES = re.compile(r"y|yes|true|ja|oui|s[ií]|да|pos|positive|1|是|真")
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


def _summary_rows(grid: Grid, target: Readings, kept: Flags, needs_a_label: bool) -> Flags:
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
    # AutoSum leaves a last row with no label.
    for row in () if needs_a_label or found.any() else places[kept][-1:]:
        above = kept & (places < row)
        if _agrees(target, row, above):
            filled = [cells for cells in grid.columns.values() if cells[int(row)].as_py()]
            sums = sum(_agrees(read_numbers(cells), row, above) for cells in filled)
            found[row] = 2 * sums > len(filled)
    return found


def _answers_of_none(
    cells: pa.ChunkedArray, filled: Flags, counts: Floats, loss: str | None
) -> Flags:
    """Where "None" is a class of a target of words, and not an empty cell."""
    words = pc.utf8_lower(cells)
    others = words.filter(filled).unique()
    if len(others) == 1:  # Then "-" can be the second answer too.
        return np.asarray(pc.is_in(words, pa.array(["none", "-", "–"])).to_numpy())
    nones = np.asarray(pc.equal(words, "none").to_numpy())
    some = others[:3].to_pylist()
    is_yes_or_no = len(some) == 2 and any(map(YES.fullmatch, some))
    are_times = any(looks_like_a_date(cell) or looks_like_a_duration(cell) for cell in some)
    is_likely = not (is_yes_or_no or are_times) and np.nansum(counts[nones]) >= MIN_ROWS_OF_A_CLASS
    return np.asarray(nones & (loss == "multinomial" or (loss is None and is_likely)))


def rows_to_keep(grid: Grid, target: str, counts: str | None, loss: str | None) -> Flags:
    """Also notes what is left out."""
    readings = read_numbers(grid.columns[target])
    kept = ~readings.empty
    # In a small table of counts, the last row's codes may well be the sums of those above.
    summed = read_numbers(grid.columns[counts]) if counts else readings
    if not readings.mostly_numbers():
        cases = summed.by_decimal[max(summed.best_decimals())] if counts else np.ones(len(kept))
        kept |= _answers_of_none(grid.columns[target], kept, cases, loss)
    if missing := int((~kept).sum()):
        grid.notes.append(note("no_target", count=missing))
    if (summaries := _summary_rows(grid, summed, kept, needs_a_label=bool(counts))).any():
        grid.notes.append(note("totals", rows=first_few(grid.row_numbers[summaries])))
    return kept & ~summaries


def read_groups(cells: pa.ChunkedArray, name: str, row_numbers: Ints, kind: str = "group") -> Ints:
    groups = read_category(cells)
    places = groups.codes
    if groups.levels[0] == "":
        raise Refusal(f"row {row_numbers[places.argmin()]}, column {name!r}: the {kind} is empty")
    # Numbered by first appearance, so that the spelling of the labels cannot matter.
    return np.unique(np.unique(places, return_index=True)[1][places], return_inverse=True)[1]


def fewest_rows(folds: int) -> int:
    return max(OUTER_FOLDS, math.ceil(folds * OUTER_FOLDS / (OUTER_FOLDS - 1)))


def check_enough(count: int, unit: str, folds: int) -> None:
    if count < (needed := fewest_rows(folds)):
        raise Refusal(
            f"too few {unit} with a target: it has {count}, and {folds} folds inside "
            f"{OUTER_FOLDS} outer folds need {needed}"
        )
