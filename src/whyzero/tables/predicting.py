"""Read new rows as the fitted ones were read, and predict their target."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.pipeline.files import Sheet
from whyzero.solvers.losses import LOSSES
from whyzero.tables.encoding.far_values import GAP
from whyzero.tables.notes import MAX_NAMED, Note, first_few, in_english, note, quoted
from whyzero.tables.options import ReadingOptions
from whyzero.tables.reading.amounts import EXPOSURE, check_signs
from whyzero.tables.reading.columns import Category, Contents, Quantity, level_key, read_columns
from whyzero.tables.reading.dates import spelled_day
from whyzero.tables.reading.formats import grid_of
from whyzero.tables.reading.frames import Frame
from whyzero.tables.reading.grid import Grid, loose
from whyzero.tables.reading.typed import read_periods
from whyzero.tables.request import Request
from whyzero.tables.saved_model import Levels, Numbers, SavedModel, Spelled

TRUTHS = ["False", "True", "FALSE", "TRUE"]  # which count as 0 and 1 in a column of numbers
# What is counted in each row, and the kind of note that sums it up by column.
EVENTS = {
    "empty_cells": "empty_cells",
    "unseen_levels": "unseen_levels",
    "far_values": "beyond_the_range",
}


class Predictions(NamedTuple):
    values: Floats  # with a column for each of several classes
    row_numbers: Ints
    counts: dict[str, Ints]  # of each event, in each row
    notes: list[str]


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
    effects = np.array([(each or column.unseen).under(penalty) for each in found])
    effects = effects.reshape(-1, column.unseen.under(penalty).size)  # There may be no rows.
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
    slopes, when_empty = column.slope.under(penalty), column.empty.under(penalty)
    effects = np.outer(values, slopes) + np.outer(is_empty, when_empty)
    return effects, {"empty_cells": is_empty, "far_values": is_far}


def _inputs(model: SavedModel) -> list[Spelled | Levels]:
    return [*model.columns, *filter(None, [model.exposure])]


def _names_in(grid: Grid, model: SavedModel, penalty: str) -> dict[str, str]:
    """Each of the model's columns that the grid has, and its name there."""
    own = {column.name for column in _inputs(model)}
    spelled = {loose(name): name for name in grid.columns if name not in own}
    found = {
        name: name if name in grid.columns else spelled[loose(name)]
        for name in own
        if name in grid.columns or loose(name) in spelled
    }
    if model.exposure and model.exposure.name not in found:
        raise Refusal(
            f"it lacks the exposure {model.exposure.name!r}, by which the model multiplies "
            "its rate. For the rate itself, add that column with 1 in every row"
        )
    missing = [column for column in model.columns if column.name not in found]
    if needed := [repr(column.name) for column in missing if column.is_used(penalty)]:
        raise Refusal(f"the model needs columns that it lacks: {first_few(needed)}")
    if missing:
        grid.notes.append(note("missing_columns", columns=first_few(each.name for each in missing)))
    return found


def _read(
    grid: Grid, model: SavedModel, penalty: str, request: Request
) -> dict[str, Quantity | Category]:
    names = _names_in(grid, model, penalty)
    present = [column for column in _inputs(model) if column.name in names]
    known = {names[each.name]: each.spelling for each in present if isinstance(each, Spelled)}
    declared = {*names.values()} - known.keys()
    for name in (name for name in known if pa.types.is_string(grid.columns[name].type)):
        if not {*grid.columns[name][:100].to_pylist()}.isdisjoint(TRUTHS):
            truths = pc.index_in(grid.columns[name], pa.array(TRUTHS))
            grid.columns[name] = pc.coalesce(
                pc.bit_wise_and(truths, 1).cast(pa.string()), grid.columns[name]
            )
    for name, spelling in known.items():
        if spelling.period[:1] in ("Q", "Y", "A") and name not in grid.stored_kinds:
            read_periods(grid, name, spelling.period)
    contents = read_columns(grid, [names[each.name] for each in present], declared, request, known)
    for name, cells in contents.items():
        if (
            isinstance(cells, Quantity)
            and cells.kind == "date"
            and cells.spelling.unit != known[name].unit
        ):
            grid.notes.append(note("one_sided_zone", column=name))
    if model.exposure and isinstance(sizes := contents[names[model.exposure.name]], Quantity):
        check_signs(grid, names[model.exposure.name], EXPOSURE, sizes.values)
    return {name: contents[there] for name, there in names.items()}


def _request(model: SavedModel, penalty: str, path: str, reading: ReadingOptions) -> Request:
    categories = [each for each in model.columns if isinstance(each, Levels)]
    words = [*(each.name for each in _inputs(model)), *(w for c in categories for w in c.effects)]
    return Request.of(
        reading,
        path=path,
        # The header is found by one name, so that has to be one that cannot be missing.
        target=max(model.columns, key=lambda column: column.is_used(penalty)).name,
        categories=[each.name for each in categories],
        every_row=True,
        usual_encoding=model.encoding,
        usual_letters="".join({*"".join(words)}),
        usual_delimiter=model.delimiter,
        numbered_levels=[
            c.name for c in categories if model.format == 1 and c.has_numbers_for_levels
        ],
    )


def _summed_up(event: str, by_column: Mapping[str, Flags], contents: Contents) -> Note:
    def tally(name: str, where: Flags) -> dict[str, object]:
        cells, example = contents[name], ""
        if isinstance(cells, Category) and event == "unseen_levels":
            example = quoted(cells.levels[cells.codes[where.argmax()]])
        return {"name": name, "count": int(where.sum()), "example": example}

    named = [tally(*pair) for pair in [*by_column.items()][:MAX_NAMED]]
    return note(EVENTS[event], columns=named, more=len(by_column) - len(named))


def _means(model: SavedModel, eta: Floats, contents: Contents) -> Floats:
    with np.errstate(over="ignore"):  # at a far value, which has its note
        means = LOSSES[model.loss].inverse_link(eta.T).T
    if model.exposure and isinstance(sizes := contents[model.exposure.name], Quantity):
        means *= sizes.values[:, None]
    return means if model.has_several_classes else means[:, 0]


def predict(
    model: SavedModel, penalty: str, path: str, reading: ReadingOptions, frame: Frame | None = None
) -> Predictions:
    """For each row of the file, or else of the frame."""
    if penalty not in ("l1", "l2"):
        raise Refusal(f"penalty must be 'l1' or 'l2', not {penalty!r}")
    request = _request(model, penalty, path, reading)
    with grid_of(request, frame) as grid:
        contents, rows = _read(grid, model, penalty, request), len(grid.row_numbers)
    eta = np.tile(model.intercept.under(penalty), (rows, 1))
    happened: dict[str, dict[str, Flags]] = {event: {} for event in EVENTS}
    for column in (column for column in model.columns if column.name in contents):
        cells = contents[column.name]
        if isinstance(column, Levels) and isinstance(cells, Category):
            effects, events = _level_effects(column, cells, penalty)
        else:
            assert isinstance(column, Numbers) and isinstance(cells, Quantity)
            effects, events = _number_effects(column, cells, penalty)
        eta += effects
        for event in (event for event, where in events.items() if where.any()):
            happened[event][column.name] = events[event]
    counts = {e: np.sum([np.zeros(rows, int), *each.values()], 0) for e, each in happened.items()}
    notes = [*grid.notes, *(_summed_up(e, each, contents) for e, each in happened.items() if each)]
    notes += [note("fitted_on_changes")] * model.is_of_changes
    values = _means(model, eta, contents)
    if model.is_never_negative and (below := int(np.count_nonzero(values < 0))):
        notes.append(note("predicted_below_zero", target=model.target, count=below))
    return Predictions(values, grid.row_numbers, counts, in_english(notes))


def likeliest(classes: Sequence[str], probabilities: Floats) -> list[str]:
    places = probabilities.argmax(axis=1) if probabilities.ndim > 1 else probabilities > 0.5
    return [classes[place] for place in places.tolist()]


def _day(value: float) -> str:
    with suppress(OverflowError):
        return spelled_day(value)
    return ""


def _answers(model: SavedModel, values: Floats) -> dict[str, list[Any]]:
    """By heading. A prefix keeps a class's name from being a formula, or another heading."""
    named = {"class": likeliest(model.classes, values)} if model.classes else {}
    if model.classes and model.has_several_classes:
        headings = (f"probability_{label}" for label in model.classes)
        return named | dict(zip(headings, values.T.tolist(), strict=True))
    if model.target_kind == "date":
        named["date"] = [*map(_day, values.tolist())]
    return {"prediction": values.tolist()} | named


def as_sheet(model: SavedModel, found: Predictions) -> Sheet:
    """With every digit."""
    columns = {"row": found.row_numbers.tolist()} | _answers(model, found.values)
    columns |= {event: counts.tolist() for event, counts in found.counts.items()}
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    return Sheet(rows, 17, [*columns])
