"""From a file to the matrix and target of a regression."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables import outliers
from whyzero.tables.formula import formula_of
from whyzero.tables.reading.columns import Category, Quantity, read_columns
from whyzero.tables.reading.formats import grid_of
from whyzero.tables.reading.grid import Grid, find_name, loose
from whyzero.tables.reading.rows import check_enough, read_groups, rows_to_keep
from whyzero.tables.reading.spelling import Kind
from whyzero.tables.request import Request
from whyzero.tables.targets import check_classes, read_target
from whyzero.tables.terms import (
    Column,
    Pool,
    category_column,
    quantity_column,
    term_matrix,
)
from whyzero.tables.timelines import FILE_ORDER, Timeline, timelines

if TYPE_CHECKING:
    from pandas import DataFrame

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
    target_kind: Kind = "number"
    formula: str = ""  # of other columns, that gives the target
    classes: tuple[str, str] | None = None  # those that a target of 0 and 1 stands for
    is_logistic: bool = False
    encoding: str | None = None
    delimiter: str | None = None

    @cached_property
    def forced(self) -> Ints:
        """The terms that are never penalised."""
        own = (column.terms.values() for column in self.columns if column.is_forced)
        return np.array([place for places in own for place in places], dtype=np.int64)

    @classmethod
    def of_arrays(cls, X: Floats, y: Floats, is_logistic: bool = False) -> "Design":
        columns = [Column(f"x{j}", terms={f"x{j}": j}) for j in range(X.shape[1])]
        return cls("", "y", columns, X, y, np.arange(len(y)), [], is_logistic=is_logistic)


def _only(contents: Contents, rows: Flags) -> Contents:
    def cut(content: Quantity | Category) -> Quantity | Category:
        if isinstance(content, Quantity):
            return Quantity(content.spelling, content.values[rows])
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


def _force(columns: list[Column], names: list[str], target: str, rows: int) -> None:
    if target in names:
        raise Refusal(f"the target {target!r} cannot also be kept")
    for column in (column for column in columns if column.name in names):
        if column.excluded:
            raise Refusal(
                f"{column.name!r} cannot be kept, since it is excluded ({column.excluded})"
            )
        column.is_forced = True
    if not any(column.terms and not column.is_forced for column in columns):
        raise Refusal("every column is listed under keep, so nothing is left to choose from")
    if 2 * (count := sum(len(each.terms) for each in columns if each.is_forced)) + 2 >= rows:
        raise Refusal(
            f"the columns under keep have {count} terms, too many for half of {rows} rows"
        )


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


def _formula(contents: Contents, target: str, aside: dict[str, str], row_numbers: Ints) -> str:
    numbers = {
        name: each.values
        for name, each in contents.items()
        if isinstance(each, Quantity) and name not in aside
    }
    values = numbers.pop(target, None)
    return formula_of(values, numbers, row_numbers) if values is not None and np.ptp(values) else ""


def _design(grid: Grid, request: Request, folds: int) -> Design:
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
    formula = _formula(contents, target, aside, grid.row_numbers)
    wild: dict[str, list[float]] = {}
    if request.outliers != "keep":
        stays, wild = outliers.set_aside(contents, target, grid.row_numbers, grid.notes)
        grid, contents = grid.only(stays), _only(contents, stays)

    rows = len(grid.row_numbers)
    response, classes, is_logistic = read_target(target, contents[target], request)
    groups = read_groups(grid.columns[group], group, grid.row_numbers) if group else np.arange(rows)
    check_enough(groups.max() + 1, "groups" if group else "rows", folds)
    columns = _columns(grid, contents, target, aside)
    _force(columns, [find_name(name, grid.columns) for name in request.keep], target, rows)
    for column in columns:
        column.wild_values = wild.get(column.name, [])
    if classes and is_logistic:
        check_classes(target, classes, response.values, groups)
    grid.columns.clear()  # A large table is never held three times.
    pa.default_memory_pool().release_unused()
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
        classes=classes,
        is_logistic=is_logistic,
        encoding=grid.encoding,
        delimiter=grid.delimiter,
    )


def read_design(request: Request, folds: int, frame: "DataFrame | None" = None) -> Design:
    """From the request's file, or else from the frame."""
    with grid_of(request, frame) as grid:
        return _design(grid, request, folds)
