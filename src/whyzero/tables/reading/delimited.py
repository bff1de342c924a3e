"""Read CSV and TSV. Libraries guess the encoding and the delimiter."""

import csv
from itertools import islice
from pathlib import Path

import chardet
import clevercsv

from whyzero.errors import Refusal
from whyzero.tables.reading.grid import (
    HEADER_SEARCH,
    Grid,
    from_rows,
    loose,
    names_target,
)
from whyzero.tables.request import MOST_BYTES, Request

ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-32",
    "cp1250",
    "cp1251",
    "cp1252",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
]
DELIMITERS = [",", ";", "\t", "|"]
DIALECT_SAMPLE = 300_000  # characters


def _encoding(path: Path) -> str:
    # Only the lines with accents or other scripts are evidence; rows of digits swamp a detector.
    with path.open("rb") as file:
        telling = b"".join(islice((line for line in file if not line.isascii()), HEADER_SEARCH))
    guess = chardet.detect(telling, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if guess is None:
        raise Refusal("it is not text. Excel and Parquet files need their usual suffix")
    return guess


def _delimiter(sample: list[str], target: str) -> str:
    """1,5;2,5 splits evenly either way, so only those that set the target's name apart compete."""
    lines = [line.replace('"', "") for line in sample if loose(target) in loose(line)]
    likely = [
        d
        for d in DELIMITERS
        if any(d in line and names_target(line.split(d), target) for line in lines)
    ]
    dialect = clevercsv.Sniffer().sniff("".join(sample), delimiters=likely or DELIMITERS)
    return dialect.delimiter if dialect and dialect.delimiter else (likely or DELIMITERS)[0]


def _read(path: Path, encoding: str, request: Request) -> Grid:
    with path.open(encoding="utf-8-sig" if encoding == "utf-8" else encoding) as file:
        sample = file.readlines(DIALECT_SAMPLE)[:HEADER_SEARCH]
        if any("\0" in line for line in sample):
            raise Refusal("it holds NUL bytes, so it is not text or its encoding must be set")
        delimiter = request.delimiter or _delimiter(sample, request.target)
        file.seek(0)
        csv.field_size_limit(MOST_BYTES)
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            return from_rows(rows, request.target, semicolons=delimiter == ";")
        except csv.Error as error:
            place = f"at or before line {rows.line_num}"
            raise Refusal(f"a quotation mark {place} is out of place ({error})") from None


def read_delimited(path: Path, request: Request) -> Grid:
    encoding = request.encoding or _encoding(path)
    certain = request.encoding or encoding.startswith("utf")
    doubt = f"The file was read as {encoding}; if a name looks wrong, set the encoding"
    try:
        grid = _read(path, encoding, request)
    except UnicodeError as error:
        raise Refusal(f"its encoding is not {encoding} ({error}); set the right one") from None
    except Refusal as refusal:
        raise refusal if certain else Refusal(f"{refusal}. {doubt}") from None
    if not certain:
        grid.notes.append(f"{doubt}.")
    return grid
