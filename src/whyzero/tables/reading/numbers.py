"""Numbers as people write them: decimal commas, thousands separators, currency and per cent."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Floats, Ints

SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#ref!", "#value!", "#num!", "#name?", "#null!")
EMPTY = ("", "na", "n/a", "nan", "null", "<na>", *SPREADSHEET_ERRORS)
# Among words these could be a category; among numbers they cannot.
EMPTY_AMONG_NUMBERS = (*EMPTY, "none", "-", "–", "—", "--", "?", ".", "n.a.")

CURRENCY = re.compile(r"(?:US|R)?[$€£¥₹₩₽元]|\b(?:USD|EUR|GBP|CHF|CNY|RMB|JPY)\b")
UNIT = re.compile(r"(?<=\d) ?(%|°\w?|[^\W\d_][^\s\d]*[23]?)$")
SIGNED = re.compile(r"\((?P<owed>[^()]+)\)|(?P<trailing>[^-]+)-")
MAX_LABELS = 30
THREE_DECIMALS = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{2,3}})*[{thousands} '’]\d{{3}}"
    return re.compile(
        rf"[+-]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    )


PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def _split_unit(cell: str) -> tuple[str, str]:
    """A cell without its currency or unit, and that."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if mark := CURRENCY.search(text):
        rest = text[: mark.start()].strip() + text[mark.end() :].strip()
        return ("0" if rest == "-" else rest), mark[0]  # An accountant's zero is a dash.
    if (mark := UNIT.search(text)) and not re.fullmatch(r"[eE]\d", mark[1]):
        return text[: mark.start()], mark[1]
    return text, ""


def _parse(text: str, decimal: str) -> float:
    if signed := SIGNED.fullmatch(text):
        text = f"-{signed['owed'] or signed['trailing']}"
    if not PATTERNS[decimal].fullmatch(text):
        return np.nan
    return float(re.sub(rf"[^\deE+\-{decimal}]", "", text).replace(",", "."))


def _parse_all(cells: list[str], counts: Ints) -> tuple[dict[str, Floats], str]:
    """A unit belongs to the whole column: a number with another one is no number of that column."""
    if len(cells) <= MAX_LABELS and all(re.fullmatch(r"(\d+-)?", cell) for cell in cells):
        return {
            d: np.full(len(cells), np.nan) for d in PATTERNS
        }, ""  # classes, such as 50- and 55-
    texts, units = zip(*map(_split_unit, cells), strict=True)
    readings = {d: np.array([_parse(text, d) for text in texts]) for d in PATTERNS}
    uses: Counter[str] = Counter()
    for unit, count in zip(
        units, counts * ~np.isnan([*readings.values()]).all(axis=0), strict=True
    ):
        uses[unit] += count
    usual = uses.most_common(1)[0][0]
    # Accounts put a currency on the first row only, and people forget a unit; but 5 is not 5%.
    allowed = {usual} if usual == "%" else {"", usual}
    if not usual:
        allowed.update([unit for unit, _ in uses.most_common() if CURRENCY.match(unit)][:1])
    fits = [unit in allowed or text == "0" for text, unit in zip(texts, units, strict=True)]
    divisor = 100 if usual == "%" else 1
    return {d: np.where(fits, values / divisor, np.nan) for d, values in readings.items()}, usual


@dataclass(frozen=True)
class Readings:
    """A column read with a decimal point and with a comma. NaN is a cell that is no number."""

    by_decimal: dict[str, Floats]
    empty: Flags
    unit: str = ""

    def strays(self, decimal: str) -> Flags:
        return np.isnan(self.by_decimal[decimal]) & ~self.empty

    def mostly_numbers(self) -> bool:
        return any(2 * self.strays(d).sum() <= (~self.empty).sum() for d in self.by_decimal)

    def best_decimals(self) -> set[str]:
        """Those that leave the fewest cells unread: both, where the column does not tell."""
        unread = {decimal: self.strays(decimal).sum() for decimal in self.by_decimal}
        return {decimal for decimal, count in unread.items() if count == min(unread.values())}


def _plain(cells: pa.ChunkedArray) -> Readings | None:
    """The common case, at Arrow's speed: nothing but digits and one kind of decimal mark."""
    filled = pc.if_else(pc.equal(cells, ""), None, cells)
    for decimal, other in (".,", ",."):
        spelled = filled if decimal == "." else pc.replace_substring(filled, ",", ".")
        with suppress(pa.ArrowInvalid):
            values = spelled.cast(pa.float64()).to_numpy()
            marked = spelled.filter(pc.match_substring(spelled, "."))
            if len(marked) == 0:
                return Readings({".": values, ",": values}, np.isnan(values))
            mixed = decimal == "," and pc.any(pc.match_substring(filled, other)).as_py()
            if not mixed and not pc.all(pc.match_substring_regex(marked, THREE_DECIMALS)).as_py():
                return Readings({decimal: values}, np.isnan(values))
    return None


def read_numbers(cells: pa.ChunkedArray) -> Readings:
    if pa.types.is_floating(cells.type):
        values = cells.to_numpy()
        return Readings({".": values, ",": values}, np.isnan(values))
    if plain := _plain(cells):
        return plain
    encoded = cells.combine_chunks().dictionary_encode()
    distinct, places = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    empty = np.array([cell.lower() in EMPTY_AMONG_NUMBERS for cell in distinct], dtype=bool)
    readings, unit = _parse_all(distinct, np.bincount(places))
    return Readings(
        {decimal: values[places] for decimal, values in readings.items()}, empty[places], unit
    )
