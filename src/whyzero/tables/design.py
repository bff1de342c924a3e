"""From a file to the matrix and target of a regression."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.reading.columns import numeric_columns, read_levels
from whyzero.tables.reading.formats import read_grid
from whyzero.tables.reading.grid import Grid, find_name
from whyzero.tables.reading.numbers import EMPTY
from whyzero.tables.reading.rows import check_enough, read_groups, rows_to_keep
from whyzero.tables.request import Request
from whyzero.tables.source import check_file
from whyzero.tables.terms import CONSTANT, Column, number_column, term_matrix, text_column


@dataclass(frozen=True)
class Design:
    file_name: str
    target_name: str
    columns: list[Column]  # all but the target, in the file's order
    matrix: Floats  # NaN where a cell is empty; in order of name, so the file's order cannot matter
    target: Floats
    groups: Ints  # rows with one number stay together
    notes: list[str]


def _columns(
    grid: Grid, target: str, set_aside: dict[str, str], request: Request, kept: Flags
) -> tuple[list[Column], dict[str, Floats], dict[str, Ints]]:
    """Each column's terms, the values of those with numbers, and the levels of those with text."""
    declared = {find_name(name, grid.columns) for name in request.categories}
    unsettled = [name for name in grid.columns if name not in set_aside and name not in declared]
    numbers, columns, places = numeric_columns(grid, unsettled, request.decimal), [], {}
    for name, cells in grid.columns.items():
        if name in set_aside:
            columns.append(Column(name, set_aside[name]))
        elif name not in numbers:
            levels, places[name] = read_levels(cells, [""] if name in declared else EMPTY)
            columns.append(text_column(name, levels, places[name], grid.notes))
        elif name != target:
            columns.append(number_column(name, numbers[name], kept))
    return columns, numbers, places


def _design(request: Request, folds: int) -> Design:
    grid = read_grid(request)
    target = find_name(request.target, grid.columns)
    group = None if request.group is None else find_name(request.group, grid.columns)
    set_aside = {find_name(name, grid.columns): "ignored on request" for name in request.ignore}
    set_aside |= {group: "it names the groups"} if group else {}
    if target in set_aside:
        raise Refusal(f"the target {target!r} cannot also be ignored or name the groups")

    check_enough(len(grid.row_numbers), "rows", folds)
    kept = rows_to_keep(grid, target)
    grid, rows = grid.only(kept), int(kept.sum())
    check_enough(rows, "rows", folds)
    groups = read_groups(grid.columns[group], group, grid.row_numbers) if group else np.arange(rows)
    check_enough(groups.max() + 1, "groups", folds)

    columns, numbers, places = _columns(grid, target, set_aside, request, kept)
    if target not in numbers:
        example = grid.columns[target][0].as_py()
        raise Refusal(f"the target {target!r} holds text, such as {example!r:.40}, not numbers")
    if number_column(target, numbers[target], kept).excluded == CONSTANT:
        raise Refusal(f"the target {target!r} is constant, so there is nothing to predict")
    if not any(column.terms for column in columns):
        raise Refusal(
            "no column is left to predict from: each is constant, an identifier or ignored"
        )
    if filled := sum(column.empty_cells for column in columns):
        grid.notes.append(f"Empty cells, which take their column's mean in each fit: {filled:,}.")
    matrix, file_name = term_matrix(columns, numbers, places, rows), Path(request.path).name
    return Design(file_name, target, columns, matrix, numbers[target].copy(), groups, grid.notes)


def read_design(request: Request, folds: int) -> Design:
    check_file(request.path)
    try:
        return _design(request, folds)
    except Refusal as refusal:
        raise Refusal(f"{Path(request.path).name}: {refusal}.") from None
