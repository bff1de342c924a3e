"""From a file or a frame to its design."""

from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from whyzero.arrays import Flags, Ints
from whyzero.errors import Refusal
from whyzero.tables.diagnostics.formula import formula_of
from whyzero.tables.encoding import outliers
from whyzero.tables.encoding.design import Design
from whyzero.tables.encoding.far_values import far_cells
from whyzero.tables.encoding.roles import Roles, roles_of
from whyzero.tables.encoding.targets import check_classes, read_target
from whyzero.tables.encoding.terms import (
    NUMBERS_THE_ROWS,
    Column,
    category_column,
    quantity_column,
    term_matrix,
)
from whyzero.tables.encoding.timelines import timelines
from whyzero.tables.notes import Note, note
from whyzero.tables.reading.columns import Category, Contents, Quantity, read_columns
from whyzero.tables.reading.formats import grid_of
from whyzero.tables.reading.frames import Frame
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.rows import check_enough, read_groups, rows_to_keep
from whyzero.tables.request import Request


def _only(grid: Grid, contents: Contents, rows: Flags) -> tuple[Grid, Contents]:
    def cut(content: Quantity | Category) -> Quantity | Category:
        if isinstance(content, Quantity):
            return Quantity(content.spelling, content.values[rows])
        present, codes = np.unique(content.codes[rows], return_inverse=True)
        return Category([content.levels[level] for level in present], codes)

    if rows.all():
        return grid, contents
    return grid.only(rows), {name: cut(content) for name, content in contents.items()}


def _read(grid: Grid, roles: Roles, request: Request, folds: int) -> tuple[Grid, Contents]:
    """The rows that have a target."""
    check_enough(len(grid.row_numbers), "rows", folds)
    grid = grid.only(rows_to_keep(grid, roles.target))
    check_enough(len(grid.row_numbers), "rows", folds)
    # An index of dates is no feature, but it may order the rows.
    ordering = {roles.time, *(name for name in grid.index if grid.stored_kinds.get(name) == "date")}
    wanted = [name for name in grid.columns if name not in roles.aside or name in ordering]
    contents = read_columns(grid, wanted, roles.categories, request)
    if isinstance(target := contents[roles.target], Quantity):  # A word among dates is empty too.
        return _only(grid, contents, ~np.isnan(target.values))
    return grid, contents


def _columns(grid: Grid, contents: Contents, roles: Roles) -> list[Column]:
    columns = []
    for name in (name for name in grid.columns if name != roles.target):
        if name in roles.aside:
            columns.append(Column(name, roles.aside[name]))
        elif isinstance(content := contents[name], Quantity):
            columns.append(quantity_column(name, content, roles.is_asked_for(name)))
        else:
            columns.append(category_column(name, content))
    if not any(column.terms for column in columns):
        raise Refusal(
            "no column is left to predict from: each is constant, an identifier or ignored"
        )
    return columns


def _force(columns: list[Column], names: list[str], rows: int) -> None:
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


def _formula(contents: Contents, roles: Roles, row_numbers: Ints) -> Note | None:
    numbers = {
        name: each.values
        for name, each in contents.items()
        if isinstance(each, Quantity) and name not in roles.aside
    }
    values = numbers.pop(roles.target, None)
    return (
        None if values is None or not np.ptp(values) else formula_of(values, numbers, row_numbers)
    )


def _fold_ids(grid: Grid, roles: Roles, request: Request, all_rows: Ints) -> Ints | None:
    """`all_rows` are the numbers of the rows that the table had at first."""
    if roles.fold_ids:
        cells = grid.columns[roles.fold_ids]
    elif not request.given_fold_ids:
        return None
    elif len(request.given_fold_ids) != len(all_rows):
        count = len(request.given_fold_ids)
        raise Refusal(f"folds has {count:,} ids, and the table has {len(all_rows):,} rows")
    else:
        cells = pa.array(request.given_fold_ids).filter(np.isin(all_rows, grid.row_numbers))
    ids = read_groups(cells, roles.fold_ids or "folds", grid.row_numbers, "fold")
    if not 1 <= ids.max() < 100 or len(ids) - np.bincount(ids).max() < 2:
        raise Refusal(
            f"the ids must give from 2 to 100 folds, each with 2 or more rows outside it; "
            f"they give {ids.max() + 1:,}"
        )
    return ids


def _design(grid: Grid, request: Request, folds: int) -> Design:
    roles, all_rows = roles_of(grid, request), grid.row_numbers
    grid, contents = _read(grid, roles, request, folds)
    formula, set_aside = _formula(contents, roles, grid.row_numbers), dict[str, list[float]]()
    if request.outliers != "keep":
        features = partial(_columns, grid, contents, roles)
        stays, set_aside = outliers.set_aside(contents, roles.target, request.loss, features, grid)
        grid, contents = _only(grid, contents, stays)

    rows, group = len(grid.row_numbers), roles.group
    response, classes, loss = read_target(roles.target, contents[roles.target], request)
    groups = read_groups(grid.columns[group], group, grid.row_numbers) if group else np.arange(rows)
    check_enough(groups.max() + 1, "groups" if group else "rows", folds)
    fold_ids = _fold_ids(grid, roles, request, all_rows)
    if classes and loss == "logistic":
        check_classes(roles.target, classes, response.values, groups, fold_ids)
    columns = _columns(grid, contents, roles)
    _force(columns, roles.forced, rows)
    for column in columns:
        column.outliers = set_aside.get(column.name, [])
        if len({*map(str.casefold, column.level_terms)}) < len(column.level_terms):
            grid.notes.append(note("levels_differ_in_case", column=column.name))
    grid.columns.clear()  # A large table is never held three times.
    pa.default_memory_pool().release_unused()
    matrix, pools = term_matrix(columns, contents, rows)
    del contents[roles.target]
    far = far_cells(response.values, with_short_codes=False)
    return Design(
        file_name=Path(request.path).name,
        target_name=roles.target,
        columns=columns,
        matrix=matrix,
        target=response.values.copy(),
        groups=groups,
        notes=grid.notes,
        loss=loss,
        pools=pools,
        fold_ids=fold_ids,
        timelines=timelines(contents, roles.time, group, groups),
        target_kind=response.kind,
        formula=formula,
        classes=classes,
        encoding=grid.encoding,
        delimiter=grid.delimiter,
        far_targets=far.astype(np.float64) if far.any() else None,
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
