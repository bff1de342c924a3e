"""From a file or a frame to its design."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from whyzero.arrays import Flags, Ints
from whyzero.errors import Refusal
from whyzero.tables.diagnostics.formula import formula_of
from whyzero.tables.diagnostics.frequencies import on_likely_counts
from whyzero.tables.encoding import outliers
from whyzero.tables.encoding.cases import cases_of, check_counted_size, relative_weights
from whyzero.tables.encoding.design import Design, Exposure
from whyzero.tables.encoding.far_values import far_cells
from whyzero.tables.encoding.roles import Roles, roles_of
from whyzero.tables.encoding.targets import (
    check_rates,
    check_testable,
    read_target,
    with_classes_settled,
)
from whyzero.tables.encoding.terms import (
    NUMBERS_THE_ROWS,
    Column,
    category_column,
    counted_terms,
    quantity_column,
    term_matrix,
)
from whyzero.tables.encoding.timelines import timelines
from whyzero.tables.limits import check_class_terms
from whyzero.tables.notes import Note, note
from whyzero.tables.reading.columns import Category, Contents, Quantity, read_columns
from whyzero.tables.reading.formats import grid_of
from whyzero.tables.reading.frames import Frame
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.rows import check_enough, read_groups
from whyzero.tables.request import Request

REPEATS_FOR_A_LOOK = 10


def _only(grid: Grid, contents: Contents, rows: Flags) -> tuple[Grid, Contents]:
    def cut(content: Quantity | Category) -> Quantity | Category:
        if isinstance(content, Quantity):
            return Quantity(content.spelling, content.values[rows])
        present, codes = np.unique(content.codes[rows], return_inverse=True)
        return Category([content.levels[level] for level in present], codes)

    if rows.all():
        return grid, contents
    return grid.only(rows), {name: cut(content) for name, content in contents.items()}


def _read(grid: Grid, roles: Roles, request: Request) -> tuple[Grid, Contents]:
    # An index of dates is no feature, but it may order the rows.
    ordering = {roles.time, *(name for name in grid.index if grid.stored_kinds.get(name) == "date")}
    wanted = [name for name in grid.columns if name not in roles.aside or name in ordering]
    contents = read_columns(grid, wanted, roles.categories, request)
    if isinstance(target := contents[roles.target], Quantity):  # A word among dates is empty too.
        grid, contents = _only(grid, contents, ~np.isnan(target.values))
    contents[roles.target] = with_classes_settled(
        roles.target, contents[roles.target], request.loss, roles.exposure
    )
    return grid, contents


def _row_counters(grid: Grid, contents: Contents, roles: Roles) -> set[str]:
    """Where rows of weight 0 have gone, a counter has wide gaps, but follows the file's rows."""
    return {
        name
        for name, each in (contents.items() if roles.counts or roles.weights else ())
        if isinstance(each, Quantity)
        and not (roles.is_asked_for(name) or name == roles.target)
        and any((grid.row_numbers - each.values == lag).all() for lag in (0, 1, 2))
    }


def _columns(grid: Grid, contents: Contents, roles: Roles) -> list[Column]:
    columns, rows, counters = [], grid.distinct_rows, _row_counters(grid, contents, roles)
    for name in (name for name in grid.columns if name != roles.target):
        if name in roles.aside:
            columns.append(Column(name, roles.aside[name]))
        elif name in counters:
            columns.append(Column(name, NUMBERS_THE_ROWS, kind="number"))
        elif isinstance(content := contents[name], Quantity):
            columns.append(quantity_column(name, content, roles.is_asked_for(name), rows))
        else:
            columns.append(category_column(name, content, rows))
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


def _formula(contents: Contents, roles: Roles, grid: Grid) -> Note | None:
    """Of the file's own rows. Among repeats of a few, an exact fit would be no surprise."""
    rows = grid.distinct_rows if roles.counts else slice(None)
    row_numbers, aside = (
        grid.row_numbers[rows],
        {*roles.aside, *_row_counters(grid, contents, roles)},
    )
    numbers = {
        name: each.values[rows]
        for name, each in contents.items()
        if isinstance(each, Quantity) and name not in aside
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
        cells = pa.array(request.given_fold_ids).take(np.searchsorted(all_rows, grid.row_numbers))
    ids = read_groups(cells, roles.fold_ids or "folds", grid.row_numbers, "fold")
    if not 1 <= ids.max() < 100 or len(ids) - np.bincount(ids).max() < 2:
        raise Refusal(
            f"the ids must give from 2 to 100 folds, each with 2 or more rows outside it; "
            f"they give {ids.max() + 1:,}"
        )
    return ids


def _expanded(grid: Grid, roles: Roles, request: Request, counts: Ints) -> Grid:
    """A few repeats of each row show how many terms there will be, so a refusal is quick."""
    few = replace(grid, notes=[]).repeated(np.minimum(counts, REPEATS_FOR_A_LOOK))
    terms, _ = counted_terms(_columns(*_read(few, roles, request), roles))
    check_counted_size(int(counts.sum()), terms, str(roles.counts))
    return grid.repeated(counts)


def _design(grid: Grid, request: Request, folds: int) -> Design:
    roles, all_rows = roles_of(grid, request), grid.row_numbers
    grid, counts, given_weights, exposure = cases_of(grid, roles, request, folds)
    grid = grid if counts is None else _expanded(grid, roles, request, counts)
    grid, contents = _read(grid, roles, request)
    if isinstance(classes := contents[roles.target], Category) and len(classes.levels) > 2:
        terms = counted_terms(_columns(grid, contents, roles))
        check_class_terms(len(grid.row_numbers), len(classes.levels), *terms)
    loss = "poisson" if exposure else request.loss
    formula, set_aside = _formula(contents, roles, grid), dict[str, list[float]]()
    if request.outliers != "keep":
        features, sizes = partial(_columns, grid, contents, roles), exposure and exposure.of(grid)
        stays, set_aside = outliers.set_aside(contents, roles.target, loss, sizes, features, grid)
        grid, contents = _only(grid, contents, stays)

    rows, file_rows, group = len(grid.row_numbers), len(grid.distinct_rows), roles.group
    target = read_target(roles.target, contents[roles.target], loss, request.positive, grid)
    groups = read_groups(grid.columns[group], group, grid.row_numbers) if group else np.arange(rows)
    check_enough(groups.max() + 1, "groups" if group else "rows", folds)
    fold_ids = _fold_ids(grid, roles, request, all_rows)
    check_testable(roles.target, target, groups, fold_ids)
    if exposure:
        check_rates(roles.target, target, exposure.name, exposure.of(grid))
    if roles.counts:
        grid.notes.append(note("counted_rows", column=roles.counts, rows=file_rows, cases=rows))
    weights = given_weights and relative_weights(given_weights, grid, folds)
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
    if not roles.counts:
        weighting = {given_weights.name: given_weights.of(grid)} if given_weights else {}
        grid.notes.extend(on_likely_counts(columns, matrix, target.values, weighting))
    far = far_cells(target.values, with_short_codes=False)
    return Design(
        file_name=Path(request.path).name,
        target_name=roles.target,
        columns=columns,
        matrix=matrix,
        target=target.values,
        groups=groups,
        notes=grid.notes,
        loss=target.loss,
        pools=pools,
        fold_ids=fold_ids,
        timelines=timelines(contents, roles.time, group, groups),
        target_kind=target.kind,
        formula=formula,
        classes=target.classes,
        weights=weights,
        exposure=exposure and Exposure(exposure.name, exposure.spelling, exposure.of(grid)),
        has_repeats=file_rows < rows,
        encoding=grid.encoding,
        delimiter=grid.delimiter,
        far_targets=far.astype(np.float64) if far.any() and not target.classes else None,
        counters={
            column.name: content.values
            for column in columns
            if column.excluded == NUMBERS_THE_ROWS
            and not roles.counts  # A table of frequencies is nearly always sorted.
            and isinstance(content := contents[column.name], Quantity)
        },
    )


def read_design(request: Request, folds: int, frame: Frame | None = None) -> Design:
    """From the request's file, or else from the frame."""
    with grid_of(request, frame) as grid:
        return _design(grid, request, folds)
