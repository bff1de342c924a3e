"""Read a large file of plain, even rows with Arrow, which is many times faster than the csv module.

Wherever the two could differ, this gives up, and the file is read row by row.
"""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from whyzero.tables.limits import check_size
from whyzero.tables.reading.grid import Grid, column_names, loose, tidy_cells
from whyzero.tables.reading.numbers import EMPTY

MIN_BYTES, BLOCK_BYTES = 2_000_000, 8_000_000
# No such point can be a separator of thousands.
DECIMAL = re.compile(r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))")
TELLING_ROWS = 10


def _count_lines(path: Path) -> int:
    """Without any empty ones at the end."""
    count = last = 0
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            filled = len(block.rstrip())
            last = count + block.count(b"\n", 0, filled) + 1 if filled else last
            count = last - 1 + block.count(b"\n", filled) if filled else count + block.count(b"\n")
    return last


def _is_plain(table: pa.Table, header: list[str]) -> bool:
    """With no empty row, no second header, and no quotation mark that opened nothing."""
    is_empty = np.full(len(table), True)
    for name, cells in zip(header, table.columns, strict=True):
        is_text = pa.types.is_string(cells.type)
        if is_text and pc.any(pc.or_(pc.starts_with(cells, '"'), pc.equal(cells, name))).as_py():
            return False
        if is_empty.any():
            is_empty &= (pc.equal(cells, "") if is_text else cells.is_null()).to_numpy()
    return not is_empty.any()


def read_regular(
    path: Path, encoding: str, delimiter: str, top: list[list[str]], as_text: Collection[str]
) -> Grid | None:
    """`top` is the file's first rows, of which the first is the header."""
    header, below = top[0], top[1 : 1 + TELLING_ROWS]
    is_even = below and all(len(row) == len(header) for row in below)
    if path.stat().st_size < MIN_BYTES or not is_even or not "".join(header[-1:]).strip():
        return None
    names, rows, wanted = column_names(header), _count_lines(path) - 1, {*map(loose, as_text)}
    pointed = {
        name
        for name, *cells in zip(names, *below, strict=True)
        if any(map(DECIMAL.fullmatch, cells)) and loose(name) not in wanted
    }
    try:
        batches = pyarrow.csv.open_csv(
            path,
            pyarrow.csv.ReadOptions(
                skip_rows=1, column_names=names, encoding=encoding, block_size=BLOCK_BYTES
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(
                column_types={n: pa.float64() if n in pointed else pa.string() for n in names},
                null_values=[case for word in EMPTY for case in (word, word.upper())],
            ),
        )
        read, count = [], 0
        for batch in batches:
            check_size(count := count + len(batch), len(names) - 1)
            read.append(batch)
    except pa.ArrowInvalid:
        return None
    columns = {
        name: cells if name in pointed else tidy_cells(cells)
        for name, cells in zip(
            names, pa.Table.from_batches(read, batches.schema).columns, strict=True
        )
    }
    if count != rows or not _is_plain(pa.table(columns), header):
        return None
    return Grid(columns, np.arange(2, rows + 2), delimiter == ";", has_points=bool(pointed))
