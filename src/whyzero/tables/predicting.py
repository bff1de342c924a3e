"""Read new rows as the fitted ones were read, and predict their target."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.pipeline.files import Row, Sheet
from whyzero.tables.far_values import GAP
from whyzero.tables.model import Levels, Model, Numbers
from whyzero.tables.reading.columns import Category, Quantity, level_key, read_columns
from whyzero.tables.reading.dates import spelled_day
from whyzero.tables.reading.formats import grid_of
from whyzero.tables.reading.frames import Frame
from whyzero.tables.reading.grid import Grid, loose
from whyzero.tables.request import Request

MOST_NAMED = 8
TRUTHS = ["False", "True", "FALSE", "TRUE"]  # which count as 0 and 1 in a column of numbers
# What is counted in each column, and what is said of it.
EVENTS = {
    "empty_cells": "Empty cells, which count as the fitted empty ones, or else as the average",
    "unseen_levels": "Levels that the fitted rows lack, which count as rare or average ones",
    "far_values": "Values far outside those of the fitted rows, which are used as they are",
}
SERIES_NOTE = (
    "The model was fitted on changes from row to row, but each prediction uses only its own row."
)


class Predictions(NamedTuple):
    values: Floats
    row_numbers: Ints
    counts: dict[str, Ints]  # of each event, in each row
    notes: list[str]


def _listed(words: Iterable[str]) -> str:
    every = [*words]
    more = f" and {len(every) - MOST_NAMED:,} more" if every[MOST_NAMED:] else ""
    return ", ".join(every[:MOST_NAMED]) + more


def _level_effects(
    column: Levels, cells: Category, penalty: str
) -> tuple[Floats, dict[str, Flags]]:
    counts = Counter(map(level_key, column.effects))
    by_key = {
        level_key(level): each
        for level, each in column.effects.items()
        if counts[level_key(level)] == 1
    }
    found = [column.effects.get(level) or by_key.get(level_key(level)) for level in cells.levels]
    effects = np.array([getattr(each or column.unseen, penalty) for each in found])
    is_new = np.array([each is None for each in found], dtype=np.bool_)[cells.codes]
    is_empty = np.array([not level for level in cells.levels], dtype=np.bool_)[cells.codes]
    return effects[cells.codes], {
        "empty_cells": is_new & is_empty,
        "unseen_levels": is_new & ~is_empty,
    }


def _number_effects(
    column: Numbers, cells: Quantity, penalty: str
) -> tuple[Floats, dict[str, Flags]]:
    is_empty = np.isnan(cells.values) | np.isin(cells.values, column.taken_as_empty)
    values = np.where(is_empty, column.fill, cells.values)
    reach = GAP * (column.highest - column.lowest)
    is_far = (values < column.lowest - reach) | (values > column.highest + reach)
    effects = getattr(column.slope, penalty) * values + getattr(column.empty, penalty) * is_empty
    return effects, {"empty_cells": is_empty, "far_values": is_far}


def _names_in(grid: Grid, model: Model, penalty: str) -> dict[str, str]:
    """Each of the model's columns that the grid has, and its name there."""
    own = {column.name for column in model.columns}
    spelled = {loose(name): name for name in grid.columns if name not in own}
    found = {
        name: name if name in grid.columns else spelled[loose(name)]
        for name in own
        if name in grid.columns or loose(name) in spelled
    }
    missing = [column for column in model.columns if column.name not in found]
    if needed := [repr(column.name) for column in missing if column.is_used(penalty)]:
        raise Refusal(f"the model needs columns that it lacks: {_listed(needed)}")
    if missing:
        unused = _listed(column.name for column in missing)
        grid.notes.append(f"Missing columns, which this model does not use: {unused}.")
    return found


def _read(
    grid: Grid, model: Model, penalty: str, request: Request
) -> dict[str, Quantity | Category]:
    names = _names_in(grid, model, penalty)
    present = [column for column in model.columns if column.name in names]
    known = {names[each.name]: each.spelling for each in present if isinstance(each, Numbers)}
    declared = {*names.values()} - known.keys()
    for name in (name for name in known if pa.types.is_string(grid.columns[name].type)):
        if not {*grid.columns[name][:100].to_pylist()}.isdisjoint(TRUTHS):
            truths = pc.index_in(grid.columns[name], pa.array(TRUTHS))
            grid.columns[name] = pc.coalesce(
                pc.bit_wise_and(truths, 1).cast(pa.string()), grid.columns[name]
            )
    contents = read_columns(grid, [names[each.name] for each in present], declared, request, known)
    for name, cells in contents.items():
        if (
            isinstance(cells, Quantity)
            and cells.kind == "date"
            and cells.spelling.unit != known[name].unit
        ):
            grid.notes.append(
                f"Either these times of {name} or the fitted ones have no time zone. "
                "Those are taken as UTC."
            )
    return {name: contents[there] for name, there in names.items()}


def predict(
    model: Model, penalty: str, request: Request, frame: Frame | None = None
) -> Predictions:
    """For each row of the request's file, or else of the frame."""
    if penalty not in ("l1", "l2"):
        raise Refusal(f"penalty must be 'l1' or 'l2', not {penalty!r}")
    # The header is found by one name, so that has to be one that cannot be missing.
    anchor = max(model.columns, key=lambda column: column.is_used(penalty))
    request = replace(
        request,
        target=anchor.name,
        categories=tuple(each.name for each in model.columns if isinstance(each, Levels)),
        every_row=True,
        usual_encoding=model.encoding,
        usual_letters="".join(
            {*"".join(each.name + "".join(getattr(each, "effects", ())) for each in model.columns)}
        ),
        numbered_levels=tuple(
            each.name
            for each in model.columns
            if isinstance(each, Levels) and each.has_numbers_for_levels
        ),
        usual_delimiter=model.delimiter,
    )
    with grid_of(request, frame) as grid:
        contents, rows = _read(grid, model, penalty, request), len(grid.row_numbers)
    sums = np.full(rows, getattr(model.intercept, penalty))
    counts = {event: np.zeros(rows, np.int64) for event in EVENTS}
    by_column: dict[str, list[str]] = {event: [] for event in EVENTS}
    for column in (column for column in model.columns if column.name in contents):
        cells = contents[column.name]
        if isinstance(column, Levels) and isinstance(cells, Category):
            effects, events = _level_effects(column, cells, penalty)
        else:
            assert isinstance(column, Numbers) and isinstance(cells, Quantity)
            effects, events = _number_effects(column, cells, penalty)
        sums += effects
        for event, where in events.items():
            if count := np.count_nonzero(where):
                counts[event] += where
                example = ""
                if isinstance(cells, Category) and event == "unseen_levels":
                    example = f" (such as {cells.levels[cells.codes[where.argmax()]]!r:.40})"
                by_column[event].append(f"{count:,} in {column.name}{example}")
    notes = [
        *grid.notes,
        *(f"{EVENTS[event]}: {_listed(each)}." for event, each in by_column.items() if each),
    ]
    values = np.exp(-np.logaddexp(0, -sums)) if model.loss == "logistic" else sums
    return Predictions(
        values, grid.row_numbers, counts, notes + [SERIES_NOTE] * model.is_of_changes
    )


def _in_words(model: Model, value: float) -> Mapping[str, str]:
    if model.classes:
        return {"class": model.classes[value > 0.5]}
    if model.target_kind == "date":
        with suppress(OverflowError):
            return {"date": spelled_day(value)}
        return {"date": ""}
    return {}


def as_sheet(model: Model, found: Predictions) -> Sheet:
    """With every digit."""
    counts = zip(*(each.tolist() for each in found.counts.values()), strict=True)
    rows: Iterable[Row] = (
        {
            "row": number,
            "prediction": value,
            **_in_words(model, value),
            **dict(zip(EVENTS, own, strict=True)),
        }
        for number, value, own in zip(
            found.row_numbers.tolist(), found.values.tolist(), counts, strict=True
        )
    )
    return Sheet(rows, 17, ("row", "prediction", *_in_words(model, 0.0), *EVENTS))
