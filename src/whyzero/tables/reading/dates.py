"""Dates as days since 1970, and durations as hours. dateutil reads all but the ISO form."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import numpy as np
import pyarrow as pa
from dateutil import parser

from whyzero.arrays import Floats

Order = Literal["day-first", "month-first"]
EPOCH, DAY = datetime(1970, 1, 1, tzinfo=UTC), timedelta(days=1)
# dateutil would also take "March" or "1-2" for a date, so a cell must first look like a whole one.
TIME = r"(?:(?:T|,? +)\d{1,2}:\d\d.*)?"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
YEAR_FIRST = re.compile(rf"\d{{4}}[-/.]\d\d?(?:[-/.]\d\d?{TIME})?")
YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{{4}}|\d\d){TIME}")
NAMED = re.compile(
    rf"(?:[a-z]+,? )?(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?{MONTH}[- /,]*(?:\d{{4}}|\d\d)"
    rf"|{MONTH}[- /]?(?:\d\d?(?:st|nd|rd|th)?[-,/ ]+)?\d{{4}}"
    rf"|\d{{4}}[- /]{MONTH}(?:[- /]\d\d?)?){TIME}",
    re.IGNORECASE,
)
DURATION = re.compile(
    r"(?:(?P<days>-?\d+) days?,? )?(?P<sign>[+-]?)"
    r"(?P<parts>\d+(?::[0-5]\d){1,2}(?:\.\d+)?) ?(?P<half>[ap]m)?",
    re.IGNORECASE,
)
YEARS_AHEAD = 10  # A year of two digits that would lie further ahead is of the last century.


def _as_iso(cell: str) -> str:
    """Quarters, and Chinese or Japanese dates."""
    if quarter := re.fullmatch(r"(\d{4})[- ]?[Qq]([1-4])", cell):
        return f"{quarter[1]}-{3 * int(quarter[2]) - 2}"
    return re.sub(
        r"^(\d{4})年(\d\d?)月(?:(\d\d?)日)?", lambda m: "-".join(filter(None, m.groups())), cell
    )


def looks_like_a_date(cell: str) -> bool:
    return any(form.fullmatch(_as_iso(cell)) for form in (YEAR_FIRST, YEAR_LAST, NAMED))


def are_seasons(cells: list[str]) -> bool:
    """Such as 2010-11 and 2011-12, which are not months."""
    spans = [re.fullmatch(r"(\d{4})[-/](\d\d)", cell) for cell in cells]
    return all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans)


def orders_shown(cells: list[str]) -> set[Order]:
    shown: set[Order] = set()
    for match in filter(None, map(YEAR_LAST.fullmatch, cells)):
        if int(match[3]) > 12:
            shown.add("month-first")
        elif int(match[1]) > 12 or match[2] == ".":
            shown.add("day-first")
    return shown


def could_swap(cell: str) -> bool:
    match = YEAR_LAST.fullmatch(cell)
    return bool(
        match and int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12
    )


def _day(cell: str, order: Order | None) -> float:
    year_last = YEAR_LAST.fullmatch(cell)
    if not looks_like_a_date(cell) or orders_shown([cell.replace(".", "/", 2)]) - {order}:
        return np.nan
    try:
        with warnings.catch_warnings(action="ignore"):  # of a time zone's unknown name
            day_first = bool(year_last) and order == "day-first"
            moment = parser.parse(_as_iso(cell), default=EPOCH, dayfirst=day_first)
        if moment.year > date.today().year + YEARS_AHEAD and str(moment.year) not in cell:
            moment = moment.replace(year=moment.year - 100)
        return float((moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) / DAY)
    except (ValueError, OverflowError):
        return np.nan


def as_days(cells: list[str], order: Order | None) -> Floats:
    """NaN for a cell that is no date, or none in that order."""
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            moments = pa.array(cells, pa.string()).cast(pa.timestamp("us", zone))
            return np.asarray(
                moments.cast(pa.int64()).to_numpy() / (DAY / timedelta(microseconds=1))
            )
    return np.array([_day(cell, order) for cell in cells])


def as_hours(cells: list[str]) -> Floats:
    """NaN for a cell that is no duration. Beside 1:02:10, a 59:30 is minutes and seconds."""
    matches = [*map(DURATION.fullmatch, cells)]
    parts = [[*map(float, match["parts"].split(":"))] if match else [] for match in matches]
    mixed = {2, 3} <= {*map(len, parts)}
    short_is_minutes = mixed and any(len(each) == 2 and each[0] > 23 for each in parts)
    hours = np.full(len(cells), np.nan)
    for i, (match, numbers) in enumerate(zip(matches, parts, strict=True)):
        if match and not (mixed and len(numbers) == 2 and not short_is_minutes):
            clock = np.polyval(numbers[::-1], 1 / 60) / (60 if mixed and len(numbers) == 2 else 1)
            if match["half"]:
                clock = clock % 12 + 12 * (match["half"].lower() == "pm")
            hours[i] = 24 * int(match["days"] or 0) + (-clock if match["sign"] == "-" else clock)
    return hours


def spelled_day(days: float) -> str:
    return (EPOCH + days * DAY).date().isoformat()
