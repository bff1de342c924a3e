"""Open a table by its suffix."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import CalamineError

from whyzero.errors import Refusal
from whyzero.tables.reading.delimited import read_delimited
from whyzero.tables.reading.frames import Frame, from_frame
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.typed import read_parquet
from whyzero.tables.reading.workbooks import read_workbook
from whyzero.tables.request import Request
from whyzero.tables.source import check_file

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _read_file(request: Request) -> Grid:
    path = Path(request.path)
    suffix = path.suffix.lower()
    if request.sheet is not None and suffix not in WORKBOOKS:
        raise Refusal("a sheet was named, but it is not a workbook")
    try:
        if suffix in WORKBOOKS:
            return read_workbook(path, request)
        return (
            read_parquet(path, request)
            if suffix in (".parquet", ".pq")
            else read_delimited(path, request)
        )
    except (
        CalamineError,
        pa.ArrowException,
        zipfile.BadZipFile,
        ParseError,
        UnicodeError,
        OSError,
    ) as error:
        if isinstance(error, OSError) and error.errno:  # Arrow reports damage with no number.
            raise
        raise Refusal(
            f"it is not a readable {suffix} file ({' '.join(str(error).split())})"
        ) from None


@contextmanager
def grid_of(request: Request, frame: Frame | None) -> Iterator[Grid]:
    """The request's file, or else the frame. Any refusal of it starts with its name."""
    if frame is None:
        check_file(request.path)
    try:
        yield _read_file(request) if frame is None else from_frame(frame, request)
    except Refusal as refusal:
        raise Refusal(f"{Path(request.path).name}: {refusal}.") from None
