"""Dates as days since 1970, and durations as hours. dateutil reads all but the ISO form."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import numpy as np
import pyarrow as pa
from dateutil import parser
from dateutil.relativedelta import relativedelta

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
SPELLED_UNITS = re.compile(
    r"(?=.*\d)P?(?:(\d+) ?d[ays]*)?[T, ]*(?:(\d+) ?h[ours]*)?[, ]*"
    r"(?:(\d+) ?m[inutes]*)?[, ]*(?:(\d+(?:\.\d+)?) ?s[econds]*)?",
    re.IGNORECASE,
)
ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|UTC|GMT|[+-]\d\d:?\d\d)$")
YEARS_AHEAD = 10  # A year of two digits that would lie further ahead is of the last century.
_OTHER_FORMS: dict[str, Callable[[re.Match[str]], str]] = {
    r"(\d{4})[- ]?Q([1-4])": lambda m: f"{m[1]}-{3 * int(m[2]) - 2}",
    r"Q([1-4])[-/ ]?(\d{4})": lambda m: f"{m[2]}-{3 * int(m[1]) - 2}",
    r"(\d{4}) ?M(\d\d?)": lambda m: f"{m[1]}-{m[2]}",
    r"(\d\d?)[-/]((?:19|20)\d\d)": lambda m: f"{m[2]}-{m[1]}",
    r"([12]\d{3})[- ]?W([0-5]\d)": lambda m: str(
        date.fromisocalendar(int(m[1]), 1, 1) + timedelta(weeks=int(m[2]) - 1)
    ),
    rf"({MONTH})[- ']+(\d\d)": lambda m: f"1 {m[1]} {m[2]}",  # a spreadsheet's month and year
    r"(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d": lambda m: m[1],  # a week, as pandas writes it
    r"(\d{4})年(\d\d?)月(?:(\d\d?)日)?(.*)": lambda m: f"{m[1]}-{m[2]}-{m[3] or 1}{m[4]}",
}
OTHER_FORMS = [(re.compile(form, re.IGNORECASE), to) for form, to in _OTHER_FORMS.items()]


def _as_iso(cell: str) -> str:
    for form, spelled in OTHER_FORMS:
        if match := form.fullmatch(cell):
            return spelled(match)
    return cell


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


def _zone(name: str | None, offset: int | None) -> int:
    """A zone that has only a name, such as CST, could be several, and is taken as UTC."""
    return offset or 0


def _moment(cell: str, order: Order | None) -> datetime | None:
    if not looks_like_a_date(cell) or orders_shown([cell.replace(".", "/", 2)]) - {order}:
        return None
    with suppress(ValueError, OverflowError):
        day_first = bool(YEAR_LAST.fullmatch(cell)) and order == "day-first"
        moment: datetime = parser.parse(
            _as_iso(cell), default=EPOCH, dayfirst=day_first, tzinfos=_zone
        )
        return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None


def _last_year(endings: set[int]) -> int:
    """Years of two digits are taken to lie together: 25 to 94 are 1925 to 1994."""
    years, limit = np.array(sorted(endings) or [0]), date.today().year + YEARS_AHEAD
    last = years[np.diff(years, append=years[0] + 100).argmax()]
    return int(limit - (limit - last) % 100)


def compact_days(values: Floats) -> Floats | None:
    """If all of them are dates written as 20050131."""
    known = values[~np.isnan(values)]
    if len(known) and known.min() > 18e6 and known.max() < 22e6 and not (known % 1).any():
        with suppress(ValueError):
            days = [date.fromisoformat(f"{each:.0f}").toordinal() for each in known]
            result = values.copy()
            result[~np.isnan(values)] = np.array(days) - EPOCH.toordinal()
            return result
    return None


def as_days(cells: list[str], order: Order | None, middle_year: int | None = None) -> Floats:
    """NaN for a cell that is no date, or none in that order."""
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            moments = pa.array(cells, pa.string()).cast(pa.timestamp("us", zone))
            return np.asarray(
                moments.cast(pa.int64()).to_numpy() / (DAY / timedelta(microseconds=1))
            )
    parsed = {place: at for place, cell in enumerate(cells) if (at := _moment(cell, order))}
    short = {place: at for place, at in parsed.items() if str(at.year) not in cells[place]}
    last = middle_year + 50 if middle_year else _last_year({at.year % 100 for at in short.values()})
    days = np.full(len(cells), np.nan)
    for place, at in parsed.items():
        year = last - (last - at.year) % 100 if place in short else at.year
        days[place] = (at + relativedelta(year=year) - EPOCH) / DAY
    return days


def looks_like_a_duration(cell: str) -> bool:
    """One unit alone, as in 5m, may be metres."""
    spelled = SPELLED_UNITS.fullmatch(cell)
    has_two_units = spelled and (spelled.groups().count(None) < 3 or cell.startswith("PT"))
    return bool(has_two_units or DURATION.fullmatch(cell))


def _clock_parts(cells: list[str]) -> list[list[float]]:
    matches = map(DURATION.fullmatch, cells)
    return [[*map(float, match["parts"].split(":"))] if match else [] for match in matches]


def are_short_ones_minutes(cells: list[str]) -> bool:
    """Beside 1:02:10, a 59:30 is minutes and seconds."""
    parts = _clock_parts(cells)
    return 3 in map(len, parts) and any(len(each) == 2 and each[0] > 23 for each in parts)


def as_hours(cells: list[str], short_is_minutes: bool) -> Floats:
    """NaN for a cell that is no duration."""
    matches, parts = [*map(DURATION.fullmatch, cells)], _clock_parts(cells)
    mixed = short_is_minutes or {2, 3} <= {*map(len, parts)}
    hours = np.full(len(cells), np.nan)
    for i, (match, numbers) in enumerate(zip(matches, parts, strict=True)):
        if match and not (mixed and len(numbers) == 2 and not short_is_minutes):
            clock = np.polyval(numbers[::-1], 1 / 60) / (60 if mixed and len(numbers) == 2 else 1)
            if match["half"]:
                clock = clock % 12 + 12 * (match["half"].lower() == "pm")
            hours[i] = 24 * int(match["days"] or 0) + (-clock if match["sign"] == "-" else clock)
        elif spelled := SPELLED_UNITS.fullmatch(cells[i]):
            hours[i] = np.dot([*map(float, spelled.groups("0"))], [24, 1, 1 / 60, 1 / 3600])
    return hours


def spelled_day(days: float) -> str:
    return (EPOCH + days * DAY).date().isoformat()
