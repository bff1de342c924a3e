"""Read a DataFrame: one of pandas', or any other that has Arrow's stream interface."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeGuard

import pyarrow as pa

from whyzero.errors import Refusal
from whyzero.tables.limits import check_size
from whyzero.tables.reading.grid import Grid
from whyzero.tables.reading.typed import Stored, from_arrow, from_columns
from whyzero.tables.request import Request

if TYPE_CHECKING:
    from pandas import DataFrame


class Frame(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def is_frame(table: object) -> TypeGuard[Frame]:
    return hasattr(table, "__arrow_c_stream__") and getattr(table, "ndim", 2) == 2


def is_pandas(frame: object) -> "TypeGuard[DataFrame]":
    """Without importing pandas for a caller who has no use for it."""
    return "pandas" in sys.modules and isinstance(frame, sys.modules["pandas"].DataFrame)


def _spelled(cell: object) -> str:
    return str(cell).encode(errors="replace").decode()


def _stored(name: str, column: Any) -> Stored:
    """Cells of mixed types, as a spreadsheet leaves them, are read as they would be from text."""
    import pandas as pd

    kind = column.dtype
    if isinstance(kind, pd.PeriodDtype):
        counts = pa.array(column.array.asi8, mask=column.array.isna())
        return Stored(name, pa.chunked_array([counts]), period=column.array.freqstr)
    is_category = isinstance(kind, pd.CategoricalDtype)
    try:
        cells = pa.array(
            column.to_numpy() if isinstance(kind, pd.SparseDtype) else column, from_pandas=True
        )
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        cells = None
    # pandas' intervals and periods, which are extensions to Arrow, are levels by their names.
    if cells is None or "extension<pandas." in str(cells.type):
        texts = [
            None if is_empty else _spelled(cell)
            for cell, is_empty in zip(column, column.isna(), strict=True)
        ]
        cells = pa.array(texts, pa.string())
    return Stored(
        name,
        cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]),
        is_category,
    )


def _of_pandas(frame: "DataFrame") -> Iterator[Stored]:
    """Column by column, so that one which Arrow cannot hold does not spoil the others."""
    import pandas as pd

    names = [str(label) for label in frame.columns]
    for name, (_, column) in zip(names, frame.items(), strict=True):
        yield _stored(name, column)
    only_counts = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    for level, label in enumerate(() if only_counts else frame.index.names):
        is_unnamed = label is None or str(label) in names
        names.append(f"__index_level_{level}__" if is_unnamed else str(label))
        column = frame.index.get_level_values(level).to_series()
        yield _stored(names[-1], column)._replace(is_index=True, is_unnamed=is_unnamed)


def _streamed(frame: Frame) -> pa.Table:
    stream, batches, rows = pa.RecordBatchReader.from_stream(frame), [], 0
    for batch in stream:
        check_size(rows := rows + len(batch), len(stream.schema) - 1)
        batches.append(batch)
    return pa.Table.from_batches(batches, stream.schema)


def from_frame(frame: Frame, request: Request) -> Grid:
    try:
        if is_pandas(frame):
            check_size(len(frame), frame.shape[1] - 1)
            return from_columns(_of_pandas(frame), len(frame), request)
        return from_arrow(_streamed(frame), request)
    except pa.ArrowException as error:
        raise Refusal(f"it cannot be read as a table ({' '.join(map(str, error.args))})") from None
