"""Rows of cells as people lay them out, reduced to named columns."""

import difflib
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyzero.arrays import Flags, Ints
from whyzero.errors import Refusal
from whyzero.tables.limits import check_size
from whyzero.tables.notes import Note, note
from whyzero.tables.request import Request

HEADER_SEARCH = 100  # rows
CELLS_AT_ONCE = 500_000
UNCOMPUTED = "(a formula)"  # in place of a cell whose formula was never worked out
StoredKind = Literal["category", "date", "duration", "nested"]
ROW_NAMES = "(row names)"
MARKED = re.compile(r"\d[.,]\d")


class StoredNumber(str):
    """A cell that a workbook holds as a number. Its spelling is ours, and so is never in doubt."""


@dataclass(frozen=True)
class Grid:
    columns: dict[str, pa.ChunkedArray]  # text, or numbers where the file stores them as such
    row_numbers: Ints  # as a spreadsheet would show them
    semicolons: bool = False  # as delimiters, which hints at decimal commas
    stored: frozenset[str] = frozenset()  # columns whose decimal marks are all in a StoredNumber
    notes: list[Note] = field(default_factory=list)  # what the reader should know of the file
    stored_kinds: dict[str, StoredKind] = field(default_factory=dict)  # as the file declares them
    index: set[str] = field(default_factory=set)  # columns that the file marks as its row labels
    zoned: set[str] = field(default_factory=set)  # columns that are stored with a time zone
    periods: dict[str, str] = field(default_factory=dict)  # of the columns that are pandas' periods
    has_points: bool = False  # whether the columns of numbers were text with decimal points
    encoding: str | None = None
    delimiter: str | None = None

    def only(self, rows: Flags) -> "Grid":
        """Columns are swapped one by one, so that a large table is never held twice."""
        for name in () if rows.all() else self.columns:
            self.columns[name] = self.columns[name].filter(rows)
        return replace(self, row_numbers=self.row_numbers[rows])

    def repeated(self, counts: Ints) -> "Grid":
        """Each row so many times, under its own number."""
        rows = np.repeat(np.arange(len(counts)), counts)
        columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    @property
    def distinct_rows(self) -> Ints:
        """The first of each row's repeats."""
        return np.flatnonzero(np.diff(self.row_numbers, prepend=-1))


def tidy_cells(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """With no space round them, and one spelling of each accent."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        # Up to at least version 25, Arrow's own NFC takes accents apart.
        distinct = cells.unique()
        composed = [unicodedata.normalize("NFC", cell) for cell in distinct.to_pylist()]
        cells = pa.array(composed, pa.string()).take(pc.index_in(cells, distinct))
    return pc.utf8_trim_whitespace(cells)


def tidy(name: str) -> str:
    visible = name.replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def loose(name: str) -> str:
    return unicodedata.normalize("NFKC", tidy(name)).casefold()


def find_name(wanted: str, names: Iterable[str], kind: str = "column") -> str:
    """The name as given, or the only one that differs from it in case or spaces."""
    known = [*names]
    matches = [name for name in known if name == tidy(wanted)] or [
        name for name in known if loose(name) == loose(wanted)
    ]
    if len(matches) == 1:
        return matches[0]
    spelled = {loose(name): name for name in known}
    near = matches or [
        spelled[name] for name in difflib.get_close_matches(loose(wanted), spelled, 5, 0.5)
    ]
    listed = ", ".join(f"{name!r:.60}" for name in near or known[:12]) + (
        ", …" if not near and len(known) > 12 else ""
    )
    raise Refusal(
        f"it has no {kind} {wanted!r}. {'Near names' if near else f'Its {kind}s'}: {listed}"
    )


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def names_target(row: Sequence[str], target: str) -> bool:
    return loose(target) in map(loose, row)


def header_rows(top: Sequence[Sequence[str]]) -> list[int]:
    """The rows that could be the header: unlike a title, they reach about as far as most rows."""
    reaches = [next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0) for row in top]
    usual = statistics.median_high([reach for reach in reaches if reach] or [1])
    return [place for place, reach in enumerate(reaches) if reach >= max(usual - 1, min(usual, 3))]


def header_place(top: list[list[str]], target: str) -> int:
    if not (possible := header_rows(top)):
        raise Refusal("it is empty")
    naming = (place for place in [*possible, *range(len(top))] if names_target(top[place], target))
    return next(naming, possible[0])


def column_names(header: Sequence[str]) -> list[str]:
    names = [tidy(cell) or f"(column {place})" for place, cell in enumerate(header, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise Refusal(f"more than one column is called {repeated[0]!r}; rename one")
    return names


def _body(
    rows: Iterable[tuple[int, list[str]]], header: list[str], every_row: bool
) -> Iterator[tuple[int, list[str]]]:
    width = len(header)
    for number, row in rows:
        repeats_header = row[1:] == header[1:] and tidy(row[0] if row else "") == tidy(header[0])
        # An empty line is a row only where there is one column.
        is_wanted = every_row and (len(row) > 1 or width == 1)
        if repeats_header or not (is_wanted or any(map(str.strip, row))):
            continue
        if len(row) > width and _filled(row[width:]):
            raise Refusal(
                f"row {number} has {len(row)} cells, but the header has {width}. "
                "A cell may hold an unquoted separator, or the delimiter may need to be set"
            )
        yield number, row if len(row) == width else (row + [""] * width)[:width]


def _has_row_names(header: list[str], below: list[list[str]]) -> bool:
    """R's write.table gives each row a name, and the header no cell for it."""
    rows = [row for row in below if row]
    one_longer = all(len(row) == len(header) + 1 for row in rows) and any(row[-1] for row in rows)
    return one_longer and len({row[0] for row in rows}) == len(rows)


def from_rows(
    rows: Iterator[list[str]],
    request: Request,
    semicolons: bool = False,
    may_name_rows: bool = False,
) -> Grid:
    """Skips a title above the header, empty rows, a repeated header and empty unnamed columns."""
    top, target = [*islice(rows, HEADER_SEARCH)], request.target
    place = header_place(top, target)
    named_rows = may_name_rows and _has_row_names(top[place], top[place + 1 :])
    header = [ROW_NAMES, *top[place]] if named_rows else top[place]
    names = column_names(header)
    if not request.every_row:
        find_name(target, names)
    body = _body(enumerate(chain(top[place + 1 :], rows), place + 2), header, request.every_row)
    chunks: list[list[pa.Array]] = [[] for _ in names]
    numbers: list[int] = []
    stored, mixed = set[str](), set[str]()
    while batch := [*islice(body, max(250, CELLS_AT_ONCE // len(names)))]:
        numbers += [number for number, _ in batch]
        check_size(len(numbers), _filled(header) - 1)
        by_column = zip(*(row for _, row in batch), strict=True)
        for name, column, cells in zip(names, chunks, by_column, strict=True):
            column.append(tidy_cells(pa.array(cells, pa.string())))
            if StoredNumber in map(type, cells):
                stored.add(name)
                if any(type(cell) is str and MARKED.search(cell) for cell in cells):
                    mixed.add(name)
    columns = {
        name: pa.chunked_array(column, pa.string())
        for name, column in zip(names, chunks, strict=True)
    }
    for name, cell in zip(names, header, strict=True):
        if not tidy(cell) and not pc.any(pc.not_equal(columns[name], "")).as_py():
            del columns[name]
    notes = [note("late_header", row=place + 1)] if place else []
    index = {ROW_NAMES} if named_rows else set()
    return Grid(
        columns,
        np.array(numbers, dtype=np.int64),
        semicolons,
        frozenset(stored - mixed),
        notes,
        index=index,
    )
