"""A column that says how much each row stands for: its count, its weight or its exposure."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.reading.columns import Quantity, read_columns
from whyzero.tables.reading.dates import looks_like_a_duration
from whyzero.tables.reading.grid import Grid, StoredKind
from whyzero.tables.reading.numbers import read_numbers
from whyzero.tables.reading.spelling import Spelling
from whyzero.tables.request import Request

COUNT, WEIGHT, EXPOSURE = "count", "weight", "exposure"


class Amounts(NamedTuple):
    name: str
    spelling: Spelling
    values: Floats
    row_numbers: Ints

    def of(self, grid: Grid) -> Floats:
        """For the rows that it has now."""
        return self.values[np.searchsorted(self.row_numbers, grid.row_numbers)]


def refuse_any(grid: Grid, name: str, is_bad: Flags, cause: str) -> None:
    """`cause` may have a {} for the cell."""
    if is_bad.any():
        place, more = int(is_bad.argmax()), len(np.unique(grid.row_numbers[is_bad])) - 1
        cell = grid.columns[name][place].as_py()
        spelled = f"{cell:.12g}" if isinstance(cell, float) else f"{cell!s:.60}"
        others = f" (and {more:,} more)" if more else ""
        where = f"row {grid.row_numbers[place]}{others}, column {name!r}"
        raise Refusal(f"{where}: {cause.format(spelled)}")


def check_signs(grid: Grid, name: str, role: str, values: Floats) -> None:
    refuse_any(grid, name, np.isnan(values), f"the {role} is empty. Fill it, or delete the row")
    refuse_any(grid, name, values < 0, f"the {role} is {{}}, and cannot be negative")


def _numbers(
    grid: Grid, name: str, role: str, request: Request, others: Collection[str]
) -> Quantity:
    readings = read_numbers(grid.columns[name])
    decimals = readings.best_decimals()
    strays = readings.strays(max(decimals))
    first = str(grid.columns[name][int(strays.argmax())].as_py())
    if not (role == EXPOSURE and looks_like_a_duration(first)):
        refuse_any(grid, name, strays, f"the {role} is '{{}}', which is not a number")
    # The other columns may have to show what a comma or a point means.
    values = [readings.by_decimal[decimal] for decimal in decimals]
    is_clear = "." in decimals and np.array_equal(values[0], values[-1], equal_nan=True)
    kinds: dict[str, StoredKind] = {
        key: kind for key, kind in grid.stored_kinds.items() if kind != "category"
    }
    words = {each for each in others if grid.stored_kinds.get(each) == "category"}
    apart = replace(grid, notes=[], stored_kinds=kinds)
    names = [name] if is_clear else [name, *(each for each in others if each not in words)]
    found = read_columns(apart, names, (), request)[name]
    allowed = ("number", "duration") if role == EXPOSURE else ("number",)
    if not isinstance(found, Quantity) or found.kind not in allowed:
        raise Refusal(f"column {name!r} cannot give each row's {role}, since it holds no numbers")
    return found


def read_amounts(
    grid: Grid, name: str, role: str, request: Request, others: Collection[str]
) -> Amounts:
    """`others` are the columns that may hold numbers."""
    found = _numbers(grid, name, role, request, others)
    check_signs(grid, name, role, values := found.values)
    if role == EXPOSURE:
        advice = "Nothing can happen without any, so correct or delete the row"
        refuse_any(grid, name, values == 0, f"the exposure is 0. {advice}")
    elif not values.any():
        raise Refusal(f"every {role} in {name!r} is 0, so no row is left")
    if role == COUNT:
        advice = "If the column weights the rows, name it in weights (--weights)"
        refuse_any(grid, name, values % 1 > 0, f"the count is {{}}, not a whole number. {advice}")
    return Amounts(name, found.spelling, values, grid.row_numbers)
