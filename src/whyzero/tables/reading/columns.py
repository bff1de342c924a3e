"""Decide whether each column holds numbers or text, and read it."""

from collections.abc import Container, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.numbers import EMPTY, Readings, read_numbers

# Beyond these, the fourth powers in a standard error of squared errors leave the range of floats.
SMALLEST, LARGEST = 1e-50, 1e50
STRAY = (
    "is not a number like the rest of its column. "
    "Correct or empty it, or list the column under ignore or categories"
)


def _refusal(grid: Grid, name: str, place: int, problem: str) -> Refusal:
    cell = grid.columns[name][place].as_py()
    return Refusal(f"row {grid.row_numbers[place]}, column {name!r}: {cell!r:.60} {problem}")


def _decimal(grid: Grid, name: str, readings: Readings, told: set[str]) -> str:
    """`told` holds the option's decimal mark, or those that the file's other columns use."""
    if len(best := readings.best_decimals()) == 1:
        return best.pop()
    point, comma = readings.by_decimal["."], readings.by_decimal[","]
    differs = np.abs(point - comma) > 0
    if not differs.any() or readings.strays(".").any():
        return "."
    if len(told) == 1:
        return next(iter(told))
    place = int(differs.argmax())
    # Beside 669, a 2.342 may well be in the thousands.
    beside_hundreds = (np.abs(point[~differs]) >= 100).any()
    doubtful = name not in grid.stored and (told or grid.semicolons or beside_hundreds)
    if doubtful or "," in grid.columns[name][place].as_py():
        options = f"{point[place]:g} or {comma[place]:g}"
        raise _refusal(grid, name, place, f"could be {options}; set decimal to '.' or ','")
    return "."


def numeric_columns(grid: Grid, names: Iterable[str], decimal: str | None) -> dict[str, Floats]:
    """Those of the columns in which at least half of the filled cells are numbers."""
    readings = {name: read_numbers(grid.columns[name]) for name in names}
    numeric = {name: each for name, each in readings.items() if each.mostly_numbers()}
    # A number that a workbook stores as such says nothing of how its text cells are written.
    seen = [each.best_decimals() for name, each in numeric.items() if name not in grid.stored]
    told = {decimal} if decimal else {best.pop() for best in seen if len(best) == 1}

    values = {}
    for name, each in numeric.items():
        chosen = _decimal(grid, name, each, set() if name in grid.stored and not decimal else told)
        if (strays := each.strays(chosen)).any():
            raise _refusal(grid, name, int(strays.argmax()), STRAY)
        values[name] = each.by_decimal[chosen]
        sizes = np.nan_to_num(np.abs(values[name]))
        if sizes.any() and not SMALLEST <= sizes.max() <= LARGEST:
            problem = f"is its largest value, which must lie between {SMALLEST:g} and {LARGEST:g}"
            raise _refusal(grid, name, int(sizes.argmax()), problem)
    return values


def read_levels(cells: pa.ChunkedArray, empty: Container[str] = EMPTY) -> tuple[list[str], Ints]:
    """The distinct values in order, and each cell's place among them, or -1 if it is empty."""
    text = cells.cast(pa.string()).fill_null("")
    levels = sorted(level for level in text.unique().to_pylist() if level.lower() not in empty)
    places = pc.index_in(text, pa.array(levels, pa.string())).fill_null(-1)
    return levels, places.to_numpy().astype(np.int64)
