"""How a column was written, so that new rows can be read in the same way."""

from typing import Literal, NamedTuple

from whyzero.tables.reading.dates import Order

Kind = Literal["number", "date", "duration"]


class Spelling(NamedTuple):
    kind: Kind
    decimal: str | None = None
    unit: str = ""
    order: Order | None = None
    middle_year: int | None = None  # A year of two digits is the nearest to it.
    short_is_minutes: bool = False  # whether 59:30 is minutes and seconds
    period: str = ""  # of pandas, if the dates were the starts of those
