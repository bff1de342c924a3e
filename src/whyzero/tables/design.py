"""From a file to the matrix and target of a regression."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables import outliers
from whyzero.tables.far_values import far_cells
from whyzero.tables.formula import formula_of
from whyzero.tables.reading.columns import Category, Contents, Quantity, read_columns
from whyzero.tables.reading.formats import grid_of
from whyzero.tables.reading.frames import Frame
from whyzero.tables.reading.grid import Grid, find_name, loose
from whyzero.tables.reading.rows import check_enough, read_groups, rows_to_keep
from whyzero.tables.reading.spelling import Kind
from whyzero.tables.request import Request
from whyzero.tables.targets import check_classes, read_target
from whyzero.tables.terms import (
    NUMBERS_THE_ROWS,
    Column,
    Pool,
    category_column,
    quantity_column,
    term_matrix,
)
from whyzero.tables.timelines import FILE_ORDER, Timeline, timelines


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
    far_targets: Floats | None = None  # 1 in the rows whose target lies far from the others
    counters: dict[str, Floats] = field(default_factory=dict)  # excluded for numbering the rows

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


def _set_aside(
    grid: Grid, request: Request, target: str, group: str | None, asked_for: set[str]
) -> dict[str, str]:
    """The columns that are no features whatever they hold, each with the reason."""
    asked = {find_name(name, grid.columns): "ignored on request" for name in request.ignore}
    asked |= {group: "it names the groups"} if group else {}
    if target in asked:
        raise Refusal(f"the target {target!r} cannot also be ignored or name the groups")
    nested = [name for name, kind in grid.stored_kinds.items() if kind == "nested"]
    labels = dict.fromkeys(
        grid.index - {target} - asked_for, "an identifier: it is the file's index"
    )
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


def _columns(
    grid: Grid, contents: Contents, target: str, aside: dict[str, str], asked_for: set[str]
) -> list[Column]:
    columns = []
    for name in (name for name in grid.columns if name != target):
        if name in aside:
            columns.append(Column(name, aside[name]))
        elif isinstance(content := contents[name], Quantity):
            columns.append(quantity_column(name, content, name in asked_for))
        else:
            columns.append(category_column(name, content))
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
    time = _time_column(grid, request, target)
    forced = [find_name(name, grid.columns) for name in request.keep]
    categories = {find_name(name, grid.columns) for name in request.categories}
    aside = _set_aside(grid, request, target, group, {*forced, *categories})
    asked_for = {*forced, time or FILE_ORDER}
    check_enough(len(grid.row_numbers), "rows", folds)
    grid = grid.only(rows_to_keep(grid, target))
    check_enough(len(grid.row_numbers), "rows", folds)

    # An index of dates is no feature, but it may order the rows.
    ordering = {time, *(name for name in grid.index if grid.stored_kinds.get(name) == "date")}
    wanted = [name for name in grid.columns if name not in aside or name in ordering]
    contents = read_columns(grid, wanted, categories, request)
    if isinstance(content := contents[target], Quantity):  # A word among dates is empty too.
        has_target = ~np.isnan(content.values)
        grid, contents = grid.only(has_target), _only(contents, has_target)
    formula = _formula(contents, target, aside, grid.row_numbers)
    wild: dict[str, list[float]] = {}
    if request.outliers != "keep":
        if request.loss != "squared":
            stays = outliers.rows_with_an_answer(contents[target], grid.row_numbers, grid.notes)
            grid, contents = grid.only(stays), _only(contents, stays)
        features = partial(_columns, grid, contents, target, aside, asked_for)
        stays, wild = outliers.set_aside(contents, target, features, grid.row_numbers, grid.notes)
        grid, contents = grid.only(stays), _only(contents, stays)

    rows = len(grid.row_numbers)
    response, classes, is_logistic = read_target(target, contents[target], request)
    groups = read_groups(grid.columns[group], group, grid.row_numbers) if group else np.arange(rows)
    check_enough(groups.max() + 1, "groups" if group else "rows", folds)
    columns = _columns(grid, contents, target, aside, asked_for)
    _force(columns, forced, target, rows)
    for column in columns:
        column.wild_values = wild.get(column.name, [])
        if len({*map(str.casefold, column.level_terms)}) < len(column.level_terms):
            grid.notes.append(
                f"Some levels of {column.name} differ only in letter case. They are kept apart."
            )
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
        far_targets=1.0 * far if (far := far_cells(response.values, False)).any() else None,
        counters={
            column.name: content.values
            for column in columns
            if column.excluded == NUMBERS_THE_ROWS
            and isinstance(content := contents[column.name], Quantity)
        },
    )


def read_design(request: Request, folds: int, frame: Frame | None = None) -> Design:
    """From the request's file, or else from the frame."""
    with grid_of(request, frame) as grid:
        return _design(grid, request, folds)
