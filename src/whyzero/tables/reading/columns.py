"""Decide what each column holds, and read it. Every column that cannot be read is named at once."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.models.problem import LARGEST, SMALLEST
from whyzero.tables.limits import FEW_LEVELS
from whyzero.tables.notes import note, quoted
from whyzero.tables.reading import dates
from whyzero.tables.reading.grid import UNCOMPUTED, Grid, find_name, loose
from whyzero.tables.reading.numbers import (
    EMPTY,
    EMPTY_AMONG_NUMBERS,
    MAX_LABELS,
    Readings,
    read_numbers,
)
from whyzero.tables.reading.spelling import Kind, Spelling
from whyzero.tables.request import Request

MAX_PROBLEMS = 30
STRAY = (
    "is not a {} like the rest of its column. "
    "Correct or empty it, or list the column under ignore or categories"
)
UNLIKE = "is not a {}, as that column was in the fitted rows"


@dataclass(frozen=True)
class Quantity:
    spelling: Spelling
    values: Floats  # NaN where a cell is empty

    @property
    def kind(self) -> Kind:
        return self.spelling.kind


@dataclass(frozen=True)
class Category:
    levels: list[str]  # in order; an empty cell is the level ""
    codes: Ints


Contents = dict[str, Quantity | Category]


class _Problem(Exception):
    """Its arguments are a cell's place in the column, and what is wrong with it."""


def level_key(level: str) -> str | float | datetime:
    """What stays of a level when a program saves it again: 007 is 7, True is 1, NA is nothing."""
    if (word := loose(level)) in (*EMPTY, "none"):
        return ""
    with suppress(ValueError):
        number = float({"true": "1", "false": "0"}.get(word, word))
        # In single precision, 0.1 is 0.10000000149011612.
        is_single = abs(number) < 1e7 and float(np.float32(number)) == number
        return float(str(np.float32(number))) if is_single else number
    with suppress(ValueError):
        return datetime.fromisoformat(level)
    return word.removesuffix(" 00:00:00")  # of a whole number of days


def read_category(cells: pa.ChunkedArray) -> Category:
    text = cells.cast(pa.string()).fill_null("")
    levels = sorted(text.unique().to_pylist())
    return Category(
        levels, pc.index_in(text, pa.array(levels, pa.string())).to_numpy().astype(np.int64)
    )


def _dated(days: Floats, order: dates.Order | None, has_zone: bool = False) -> Quantity:
    known = days[~np.isnan(days)]
    middle = round(1970 + (known.min() + known.max()) / 2 / 365.25) if len(known) else None
    return Quantity(
        Spelling("date", unit="UTC" if has_zone else "", order=order, middle_year=middle), days
    )


def _are_labels(text: Category, strays: Flags) -> bool:
    """Such as 1, 2 and 3+, or 1Story and SLvl: a few values, and those that are no number recur."""
    odd = [text.levels[code] for code in np.unique(text.codes[strays])]
    # Codes such as 136 and 136A may be many.
    is_lettered = all(re.fullmatch(r"\d+[A-Da-d]?", level) for level in text.levels if level)
    few = len(text.levels) <= min(np.inf if is_lettered else MAX_LABELS, len(text.codes) / 3)
    has_lists = sum(bool(re.fullmatch(r"\w+(, \w+)+", level)) for level in odd) > 1
    return has_lists or bool(few and np.count_nonzero(strays) > len(odd))


def _are_ticked_boxes(text: Category) -> bool:
    """Whether every cell with a comma could be a survey's answers, which are listed in order."""
    lists = [level.split(",") for level in text.levels if "," in level]
    return bool(lists) and all(
        all(re.fullmatch(r" ?(1?[1-9]|10)", item) for item in items)
        and all(int(first) < int(second) for first, second in pairwise(items))
        for items in lists
    )


class _Reader:
    """A column that leaves its decimal mark or its order of dates open is told by the others.

    One that is `known` from other rows is told by those, and is never taken for another kind.
    """

    def __init__(
        self, grid: Grid, names: Iterable[str], request: Request, known: Mapping[str, Spelling]
    ) -> None:
        self.grid, self.request, self.known = grid, request, known
        self.readings = readings = {name: read_numbers(grid.columns[name]) for name in names}
        self.numeric = {name: each for name, each in readings.items() if each.mostly_numbers()}
        self.text = {
            name: read_category(grid.columns[name])
            for name, each in readings.items()
            if "." not in each.by_decimal or each.strays(".").any()
        }
        self.lists = {name for name, text in self.text.items() if _are_ticked_boxes(text)}
        self.lists -= known.keys()
        self.lists -= set() if request.every_row else {find_name(request.target, grid.columns)}
        # A number that a workbook stores as such says nothing of how its text cells are written.
        telling = self.numeric.keys() - grid.stored - self.lists
        seen = [self.numeric[name].best_decimals() for name in telling]
        self.decimals = {best.pop() for best in seen if len(best) == 1}
        self.decimals |= {"."} if grid.has_points else set()
        self.orders = {
            order
            for name in self.text.keys() - self.numeric.keys()
            for order in dates.orders_shown(self.text[name].levels)
        }

    def _decimal(self, name: str, readings: Readings) -> str:
        if len(best := readings.best_decimals()) == 1:
            return best.pop()
        point, comma = readings.by_decimal["."], readings.by_decimal[","]
        differs, is_stored = (point < comma) | (point > comma), name in self.grid.stored
        if not differs.any() or readings.strays(".").any():
            return "."
        told = set() if is_stored else self.decimals
        if usual := self.request.decimal or (
            not told and name in self.known and self.known[name].decimal
        ):
            told = {usual}
        if len(told) == 1:
            return next(iter(told))
        place = int(differs.argmax())
        # Beside 669, a 2.342 may well be in the thousands.
        beside_hundreds = (np.abs(point[~differs]) >= 100).any()
        doubtful = not is_stored and (told or self.grid.semicolons or beside_hundreds)
        if doubtful or "," in self.grid.columns[name][place].as_py():
            raise _Problem(
                place, f"could be {point[place]:g} or {comma[place]:g}; set decimal to '.' or ','"
            )
        return "."

    def _holds_lists(self, name: str) -> bool:
        text, told = (
            self.text[name],
            {self.request.decimal} if self.request.decimal else self.decimals,
        )
        if told == {"."} or any(level.count(",") > 1 or ", " in level for level in text.levels):
            return True
        if "," in told or self.grid.semicolons:
            return False
        place = int(
            np.isin(text.codes, np.flatnonzero(["," in level for level in text.levels])).argmax()
        )
        raise _Problem(
            place,
            "could be a list of answers or a decimal. "
            "List the column under categories, or set decimal to ','",
        )

    def _is_rare_label(self, name: str, strays: Flags) -> bool:
        """A word beside so few numbers, as "rotary" among cylinders, that levels lose nothing."""
        if name not in self.text or loose(name) == loose(self.request.target):
            return False
        text = self.text[name]
        are_words = all(text.levels[code].isalpha() for code in np.unique(text.codes[strays]))
        return are_words and len(text.levels) <= min(FEW_LEVELS, len(text.codes) / 10)

    def _numbers(self, name: str) -> Quantity | Category:
        readings, known = self.readings[name], self.known.get(name)
        if name in self.lists and self._holds_lists(name):
            return self.text[name]
        decimal = self._decimal(name, readings)
        if (strays := readings.strays(decimal)).any():
            if not known and name in self.text and _are_labels(self.text[name], strays):
                return self.text[name]
            if not known and self._is_rare_label(name, strays):
                place = int(strays.argmax())
                row, cell = (
                    int(self.grid.row_numbers[place]),
                    self.grid.columns[name][place].as_py(),
                )
                self.grid.notes.append(note("rare_word", column=name, row=row, cell=quoted(cell)))
                return self.text[name]
            raise _Problem(
                int(strays.argmax()),
                STRAY.format("number") if not known else UNLIKE.format("number"),
            )
        values = readings.by_decimal[decimal]
        sizes = np.nan_to_num(np.abs(values))
        if sizes.any() and not (0 if known else SMALLEST) <= sizes.max() <= LARGEST:
            problem = f"is its largest value, which must lie between {SMALLEST:g} and {LARGEST:g}"
            raise _Problem(int(sizes.argmax()), problem)
        if known and known.unit and readings.unit not in ("", known.unit):
            raise _Problem(int(sizes.argmax()), f"is not in {known.unit}, as the fitted rows were")
        if known and readings.unit and not known.unit:
            cell = self.grid.columns[name][int(sizes.argmax())].as_py()
            value = f"{values[sizes.argmax()]:g}"
            self.grid.notes.append(note("new_unit", column=name, cell=quoted(cell), value=value))
        days = None if known and known.kind != "date" else dates.compact_days(values)
        if days is not None:
            return _dated(days, None)
        if known and known.kind != "number" and not readings.empty.all():
            raise _Problem(int(readings.empty.argmin()), UNLIKE.format(known.kind))
        # A column with no mark at all says nothing, unless the file's other columns do.
        marks = self.decimals if len(readings.best_decimals()) > 1 else {decimal}
        mark = self.request.decimal or (min(marks) if len(marks) == 1 else None)
        return Quantity(Spelling("number", mark, readings.unit), values)

    def _order(self, name: str) -> dates.Order | None:
        text, usual = self.text[name], self.known[name].order if name in self.known else None
        own, given = dates.orders_shown(text.levels), self.request.dates
        told = {given} if given and len(own) != 1 else own or self.orders or {usual} - {None}
        if len(told) == 1 or own:
            return min(told, key=str)
        if (swappable := np.array([*map(dates.could_swap, text.levels)])[text.codes]).any():
            problem = "could have its day or its month first; set dates to day-first or month-first"
            raise _Problem(int(swappable.argmax()), problem)
        return None

    def _kind_of_text(self, name: str, cells: list[str], counts: Ints) -> str:
        if name in self.known:
            return self.known[name].kind
        if 2 * counts @ [*map(dates.looks_like_a_date, cells)] > counts.sum():
            return "category" if dates.are_seasons(cells) else "date"
        is_duration = 2 * counts @ [*map(dates.looks_like_a_duration, cells)] > counts.sum()
        return "duration" if is_duration else "category"

    def _moments_or_words(self, name: str) -> Quantity | Category:
        text, known = self.text[name], self.known.get(name)
        filled = np.array([level.lower() not in EMPTY_AMONG_NUMBERS for level in text.levels])
        cells, by_level = (
            [*np.array(text.levels, dtype=object)[filled]],
            np.full(len(filled), np.nan),
        )
        kind = self._kind_of_text(name, cells, np.bincount(text.codes)[filled])
        if kind == "date":
            order = self._order(name)
            by_level[filled] = dates.as_days(cells, order, known.middle_year if known else None)
            # A spreadsheet set to the other order turns the dates that it can, and leaves the rest.
            year_last = np.array([bool(dates.YEAR_LAST.fullmatch(level)) for level in text.levels])
            if not year_last[~np.isnan(by_level)].all():
                by_level[year_last] = np.nan
            found = _dated(by_level[text.codes], order, any(map(dates.ZONE.search, cells[:1])))
        elif kind == "duration":
            minutes = dates.are_short_ones_minutes(cells) or bool(known and known.short_is_minutes)
            by_level[filled] = dates.as_hours(cells, minutes)
            if not minutes and all(re.fullmatch(r"\d+:\d\d", cell) for cell in cells):
                self.grid.notes.append(note("hours_and_minutes", column=name, cell=cells[0]))
            found = Quantity(Spelling("duration", short_is_minutes=minutes), by_level[text.codes])
        else:
            return text
        if (strays := (filled & np.isnan(by_level))[text.codes]).any():
            if not known and _are_labels(text, strays):
                return text
            self._take_as_empty(name, strays, kind)
        return found

    def _take_as_empty(self, name: str, strays: Flags, kind: str) -> None:
        """A word such as "ongoing" is. A cell in a rival form casts doubt on all the others."""
        text, places = self.text[name], np.flatnonzero(strays)
        for place in places.tolist():
            cell = text.levels[text.codes[place]]
            if dates.looks_like_a_date(cell) or dates.DURATION.fullmatch(cell):
                raise _Problem(place, STRAY.format(kind))
        first = {
            "cell": quoted(text.levels[text.codes[places[0]]]),
            "row": int(self.grid.row_numbers[places[0]]),
        }
        self.grid.notes.append(
            note("stray_words", column=name, are_dates=kind == "date", count=len(places), **first)
        )

    def read(self, name: str) -> Quantity | Category:
        if name in self.text and UNCOMPUTED in (text := self.text[name]).levels:
            place = int((text.codes == text.levels.index(UNCOMPUTED)).argmax())
            raise _Problem(
                place, "has no value yet. Open the workbook in a spreadsheet program and save it"
            )
        if name in self.numeric or (name in self.known and self.known[name].kind == "number"):
            return self._numbers(name)
        return self._moments_or_words(name)


def read_columns(
    grid: Grid,
    names: Collection[str],
    declared: Collection[str],
    request: Request,
    known: Mapping[str, Spelling] | None = None,
) -> dict[str, Quantity | Category]:
    """`declared` are the columns to take as categories, whatever they hold."""
    found: dict[str, Quantity | Category] = {}
    known = known or {}
    for name in names:
        stored, cells = grid.stored_kinds.get(name), grid.columns[name]
        if name in declared or (stored == "category" and name not in known):
            found[name] = read_category(cells)
        elif name in known and stored not in (None, "category", known[name].kind):
            raise Refusal(f"column {name!r} is stored as {stored}, and was a {known[name].kind}")
        elif stored == "date":
            spelling = _dated(days := cells.to_numpy(), None, name in grid.zoned).spelling
            found[name] = Quantity(spelling._replace(period=grid.periods.get(name, "")), days)
        elif stored == "duration":
            found[name] = Quantity(Spelling("duration"), cells.to_numpy())
    reader = _Reader(grid, [name for name in names if name not in found], request, known)
    problems = []
    for name in (name for name in names if name not in found):
        try:
            found[name] = reader.read(name)
        except _Problem as problem:
            place, cause = problem.args
            cell = grid.columns[name][place].as_py()
            problems.append(f"row {grid.row_numbers[place]}, column {name!r}: {cell!r:.60} {cause}")
    if len(problems) > 1:
        more = (
            [f"and {len(problems) - MAX_PROBLEMS:,} more"] if len(problems) > MAX_PROBLEMS else []
        )
        heading = f"{len(problems):,} columns cannot be read:\n  "
        raise Refusal(heading + ".\n  ".join(problems[:MAX_PROBLEMS] + more))
    if problems:
        raise Refusal(problems[0])
    return found
