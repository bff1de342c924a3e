"""Read CSV and TSV. Libraries guess the encoding and the delimiter."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

import chardet
import clevercsv

from whyzero.errors import Refusal
from whyzero.process import SharedSetting
from whyzero.tables.limits import MAX_BYTES
from whyzero.tables.notes import note
from whyzero.tables.reading.grid import (
    HEADER_SEARCH,
    Grid,
    from_rows,
    header_place,
    loose,
    names_target,
)
from whyzero.tables.reading.regular import read_regular
from whyzero.tables.request import Request

UNICODE = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
CODE_PAGES = ("cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949")
BY_BYTES = ("utf-8", "ascii", "cp", "gb", "big5")  # in which a line ends with the byte 10
DELIMITERS = [",", ";", "\t", "|"]
DIALECT_SAMPLE = 300_000  # characters


class _StrayQuote(Refusal):
    pass


@contextmanager
def _long_cells() -> Iterator[None]:
    usual = csv.field_size_limit(MAX_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


LONG_CELLS = SharedSetting(_long_cells)


def _encoding(path: Path, letters: str) -> str:
    """Of the code pages, only those compete in which the file has the most of these letters."""
    # Only the lines with accents or other scripts are evidence; rows of digits swamp a detector.
    with path.open("rb", buffering=1 << 20) as file:
        telling = file.read(4096)
        if b"\0" not in telling:  # With NULs it is UTF-16 or UTF-32, which has no lines of bytes.
            file.seek(0)
            telling = b"".join(islice((line for line in file if not line.isascii()), HEADER_SEARCH))
    known = {page: len({*telling.decode(page, "ignore")} & {*letters}) for page in CODE_PAGES}
    able = [*UNICODE, *(page for page in CODE_PAGES if known[page] == max(known.values()))]
    guess = chardet.detect(telling, include_encodings=able, compat_names=False)["encoding"]
    if guess is None:
        raise Refusal("it is not text. Excel and Parquet files need their usual suffix")
    return guess


def _delimiter(sample: list[str], target: str, usual: str | None) -> str:
    """1,5;2,5 splits evenly either way, so only those that set the target's name apart compete."""
    lines = [line.replace('"', "") for line in sample if loose(target) in loose(line)]
    likely = [
        d
        for d in dict.fromkeys([*DELIMITERS, usual or ","])
        if any(d in line and names_target(line.split(d), target) for line in lines)
    ]
    if len(likely) == 1:
        return likely[0]
    header = next(csv.reader(sample[:1], delimiter=" "), [])
    has_no_other = not {*re.sub(r'".*?"', "", "".join(sample[:1]))} & {*DELIMITERS}
    if has_no_other and not likely and len(header) > 1 and names_target(header, target):
        return " "
    dialect = clevercsv.Sniffer().sniff("".join(sample), delimiters=likely or DELIMITERS)
    return dialect.delimiter if dialect and dialect.delimiter else (likely or DELIMITERS)[0]


def _swallows_rows(cell: str, delimiter: str, width: int, usual_width: int) -> bool:
    """Between two lone quotation marks, whole rows pass for one cell."""
    middle, gaps = [line for line in cell.split("\n")[1:-1] if line], max(width - 1, 1)
    if (
        middle
        and width == usual_width
        and min(line.count(delimiter) for line in middle) > 2 * width
    ):
        return False  # Lines so much wider than the table are no rows of it.
    return (
        "\n" in cell
        and cell.count(delimiter) >= gaps * (len(middle) + 1)
        and all(line.count(delimiter) >= gaps for line in middle)
        and (bool(middle) or cell[0] in (delimiter, "\n"))
    )


def _quoted_rows(file: TextIO, delimiter: str) -> Iterator[list[str]]:
    rows, line = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True), 0
    usual_width = 0
    try:
        for row in rows:
            spans_lines = rows.line_num > line + 1
            if spans_lines and any(
                _swallows_rows(cell, delimiter, len(row), usual_width) for cell in row
            ):
                raise csv.Error(f"it would make one cell of the lines up to {rows.line_num}")
            line, usual_width = rows.line_num, len(row)
            yield row
    except csv.Error as error:
        raise _StrayQuote(
            f"a quotation mark in line {line + 1} is out of place ({error})"
        ) from None


def _plain_rows(file: TextIO) -> Iterator[list[str]]:
    """Between tabs, a quotation mark may be only a character."""
    for line in file:
        yield [re.sub(r'^"(.*)"$', r"\1", cell) for cell in line.rstrip("\n").split("\t")]


def _read(path: Path, encoding: str, request: Request) -> Grid:
    with path.open(encoding="utf-8-sig" if encoding == "utf-8" else encoding) as file:
        sample = file.readlines(DIALECT_SAMPLE)[:HEADER_SEARCH]
        if any("\0" in line for line in sample):
            raise Refusal("it holds NUL bytes, so it is not text or its encoding must be set")
        delimiter = request.delimiter or _delimiter(sample, request.target, request.usual_delimiter)
        # After a comma, one cell too many may be an unquoted 1,5. R would quote the names.
        may_name_rows = delimiter != "," or all(
            line.startswith('"') for line in sample if line.strip()
        )
        try:
            file.seek(0)
            top = [*islice(_quoted_rows(file, delimiter), HEADER_SEARCH)]
            grid = None
            if header_place(top, request.target) == 0 and encoding.startswith(BY_BYTES):
                as_text = [*request.categories, request.group or ""]
                grid = read_regular(path, encoding.removesuffix("-sig"), delimiter, top, as_text)
            file.seek(0)
            grid = grid or from_rows(
                _quoted_rows(file, delimiter), request, delimiter == ";", may_name_rows
            )
        except _StrayQuote:
            file.seek(0)
            widths = {line.count("\t") for line in file} - {0}
            if delimiter != "\t" or len(widths) > 1:
                raise
            file.seek(0)
            grid = from_rows(_plain_rows(file), request, may_name_rows=True)
    return replace(grid, encoding=encoding, delimiter=delimiter)


def read_delimited(path: Path, request: Request) -> Grid:
    encoding = request.encoding or _encoding(path, request.usual_letters)
    certain = request.encoding or encoding.startswith("utf")
    if not certain and not (request.usual_encoding or "utf").startswith("utf"):
        encoding = str(request.usual_encoding)
    doubt = f"The file was read as {encoding}; if a name looks wrong, set the encoding"
    try:
        with LONG_CELLS:
            grid = _read(path, encoding, request)
    except UnicodeError as error:
        raise Refusal(f"its encoding is not {encoding} ({error}); set the right one") from None
    except Refusal as refusal:
        raise refusal if certain else Refusal(f"{refusal}. {doubt}") from None
    if not certain:
        grid.notes.append(note("guessed_encoding", encoding=encoding))
    return grid
