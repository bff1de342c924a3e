"""From a file to the matrix and target of a regression."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables import outliers
from whyzero.tables.formula import formula_of
from whyzero.tables.reading.columns import Category, Quantity, read_columns
from whyzero.tables.reading.formats import read_grid
from whyzero.tables.reading.grid import Grid, find_name, loose
from whyzero.tables.reading.rows import check_enough, read_groups, rows_to_keep
from whyzero.tables.request import Request
from whyzero.tables.source import check_file
from whyzero.tables.terms import (
    CONSTANT,
    Column,
    Pool,
    category_column,
    quantity_column,
    term_matrix,
)
from whyzero.tables.timelines import FILE_ORDER, Timeline, timelines

Contents = dict[str, Quantity | Category]


@dataclass(frozen=True)
class Design:
    file_name: str
    target_name: str
    columns: list[Column]  # all but the target, in the file's order
    matrix: Floats  # NaN where a cell is empty; in order of name, so the file's order cannot matter
    target: Floats
    groups: Ints  # rows with one number stay together
    notes: list[str]
    pools: list[Pool] = field(default_factory=list)
    timelines: list[Timeline] = field(default_factory=list)  # orders in which rows may be a series
    times: Floats | None = None  # set once the rows are treated as one
    trend: str = ""  # the column that then stands for a steady drift
    target_kind: str = "number"
    formula: str = ""  # of other columns, that gives the target


def _only(contents: Contents, rows: Flags) -> Contents:
    def cut(content: Quantity | Category) -> Quantity | Category:
        if isinstance(content, Quantity):
            return Quantity(content.kind, content.values[rows])
        present, codes = np.unique(content.codes[rows], return_inverse=True)
        return Category([content.levels[level] for level in present], codes)

    return contents if rows.all() else {name: cut(content) for name, content in contents.items()}


def _set_aside(grid: Grid, request: Request, target: str, group: str | None) -> dict[str, str]:
    """The columns that are no features whatever they hold, each with the reason."""
    asked = {find_name(name, grid.columns): "ignored on request" for name in request.ignore}
    asked |= {group: "it names the groups"} if group else {}
    if target in asked:
        raise Refusal(f"the target {target!r} cannot also be ignored or name the groups")
    nested = [name for name, kind in grid.stored_kinds.items() if kind == "nested"]
    labels = dict.fromkeys(grid.index - {target}, "an identifier: it is the file's index")
    return labels | dict.fromkeys(nested, "each cell is a list, a record or raw bytes") | asked


def _time_column(grid: Grid, request: Request, target: str) -> str | None:
    if request.time is None:
        return None
    if loose(request.time) == "rows" and "rows" not in map(loose, grid.columns):
        return FILE_ORDER
    if (name := find_name(request.time, grid.columns)) == target:
        raise Refusal(f"the target {target!r} cannot also order the rows")
    return name


def _target(grid: Grid, name: str, content: Quantity | Category) -> Quantity:
    if isinstance(content, Category):
        example = grid.columns[name][0].as_py()
        raise Refusal(f"the target {name!r} holds text, such as {example!r:.40}, not numbers")
    if quantity_column(name, content).excluded == CONSTANT:
        raise Refusal(f"the target {name!r} is constant, so there is nothing to predict")
    return content


def _columns(grid: Grid, contents: Contents, target: str, aside: dict[str, str]) -> list[Column]:
    columns = []
    for name in (name for name in grid.columns if name != target):
        if name in aside:
            columns.append(Column(name, aside[name]))
        elif isinstance(content := contents[name], Quantity):
            columns.append(quantity_column(name, content))
        else:
            columns.append(category_column(name, content, grid.notes))
    if not any(column.terms for column in columns):
        raise Refusal(
            "no column is left to predict from: each is constant, an identifier or ignored"
        )
    return columns


def _design(request: Request, folds: int) -> Design:
    grid = read_grid(request)
    target = find_name(request.target, grid.columns)
    group = None if request.group is None else find_name(request.group, grid.columns)
    aside, time = _set_aside(grid, request, target, group), _time_column(grid, request, target)
    check_enough(len(grid.row_numbers), "rows", folds)
    grid = grid.only(rows_to_keep(grid, target))
    check_enough(len(grid.row_numbers), "rows", folds)

    # An index of dates is no feature, but it may order the rows.
    ordering = {time, *(name for name in grid.index if grid.stored_kinds.get(name) == "date")}
    wanted = [name for name in grid.columns if name not in aside or name in ordering]
    contents = read_columns(
        grid, wanted, {find_name(name, grid.columns) for name in request.categories}, request
    )
    numbers = {
        name: content.values
        for name, content in contents.items()
        if isinstance(content, Quantity) and name != target and name not in aside
    }
    formula = formula_of(_target(grid, target, contents[target]).values, numbers, grid.row_numbers)
    if request.outliers != "keep":
        stays = outliers.set_aside(contents, target, grid.row_numbers, grid.notes)
        grid, contents = grid.only(stays), _only(contents, stays)

    rows, response = len(grid.row_numbers), _target(grid, target, contents[target])
    groups = read_groups(grid.columns[group], group, grid.row_numbers) if group else np.arange(rows)
    check_enough(groups.max() + 1, "groups" if group else "rows", folds)
    columns = _columns(grid, contents, target, aside)
    matrix, pools = term_matrix(columns, contents, rows)
    del contents[target]
    return Design(
        file_name=Path(request.path).name,
        target_name=target,
        columns=columns,
        matrix=matrix,
        target=response.values.copy(),
        groups=groups,
        notes=grid.notes,
        pools=pools,
        timelines=timelines(contents, time, group, groups),
        target_kind=response.kind,
        formula=formula,
    )


def read_design(request: Request, folds: int) -> Design:
    check_file(request.path)
    try:
        return _design(request, folds)
    except Refusal as refusal:
        raise Refusal(f"{Path(request.path).name}: {refusal}.") from None
