"""Open a table by its suffix. Workbooks and Parquet files store numbers as numbers."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from whyzero.errors import Refusal
from whyzero.tables.reading.delimited import read_delimited
from whyzero.tables.reading.grid import (
    HEADER_SEARCH,
    Grid,
    StoredNumber,
    column_names,
    find_name,
    from_rows,
    header_rows,
    names_target,
)
from whyzero.tables.request import Request, check_size

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _spelled(cell: object, request: Request) -> str:
    if isinstance(cell, float):
        return StoredNumber(repr(cell).removesuffix(".0").replace(".", request.decimal or "."))
    return "" if cell is None else str(cell)


def _workbook(path: Path, request: Request) -> Grid:
    book, has_merges = CalamineWorkbook.from_path(path), path.suffix.lower() != ".ods"

    def rows(name: str) -> Iterator[list[str]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        cells = sheet.to_python(skip_empty_area=False)
        # A cell merged down a column holds for all its rows, unless it is the header's.
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
            in_a_column = left == right and top < len(cells) and left < len(cells[top])
            if in_a_column and not names_target([*map(str, cells[top])], request.target):
                for row in cells[top + 1 : bottom + 1]:
                    row[left] = cells[top][left]
        return ([_spelled(cell, request) for cell in row] for row in cells)

    def promise(name: str) -> tuple[bool, bool, int]:
        """Whether the target is in the sheet's first possible header, or in any; else its width."""
        top = [*islice(rows(name), HEADER_SEARCH)]
        naming = [names_target(top[place], request.target) for place in header_rows(top)]
        return any(naming[:1]), any(naming), 0 if any(naming) else max(map(len, top), default=0)

    sheets = book.sheet_names
    if request.sheet is not None:
        sheets = [find_name(request.sheet, sheets, "sheet")]
    elif len(sheets) > 1:
        promises = {name: promise(name) for name in sheets}
        best = max(promises.values())
        sheets = [name for name in sheets if promises[name] == best]
        if len(sheets) > 1 and best[1]:
            listed = ", ".join(map(repr, sheets))
            raise Refusal(f"the sheets {listed} all have that target; choose a sheet")
    return from_rows(rows(sheets[0]), request.target)


def _parquet(path: Path, request: Request) -> Grid:
    file = pq.ParquetFile(path)
    check_size(file.metadata.num_rows, len(file.schema_arrow) - 1)
    table, columns = file.read(), {}
    for name, column in zip(column_names(table.column_names), table.columns, strict=True):
        if name.startswith("__index_level_"):  # pandas' own row labels
            continue
        if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            columns[name] = column.cast(pa.float64(), safe=False)
        elif pa.types.is_integer(column.type):  # As text, since a long key does not fit a float.
            columns[name] = column.cast(pa.string()).fill_null("")
        else:
            cells = [_spelled(cell, request).strip() for cell in column.to_pylist()]
            columns[name] = pa.chunked_array([cells], pa.string())
    return Grid(columns, np.arange(1, len(table) + 1))


def read_grid(request: Request) -> Grid:
    path = Path(request.path)
    suffix = path.suffix.lower()
    if request.sheet is not None and suffix not in WORKBOOKS:
        raise Refusal("a sheet was named, but it is not a workbook")
    try:
        if suffix in WORKBOOKS:
            return _workbook(path, request)
        return (_parquet if suffix in (".parquet", ".pq") else read_delimited)(path, request)
    except (CalamineError, pa.ArrowException) as error:
        raise Refusal(f"it is not a readable {suffix} file ({error})") from None
