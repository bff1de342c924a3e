"""Read Parquet. What a column is stored as is what it is."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from whyzero.errors import Refusal
from whyzero.tables.reading.grid import Grid, StoredKind, column_names, tidy_cells
from whyzero.tables.request import check_size

if TYPE_CHECKING:
    from pandas import DataFrame

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


def _seconds(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("s"))
    ticks = column.cast(pa.int32() if pa.types.is_time32(column.type) else pa.int64())
    return pc.multiply(ticks.cast(pa.float64(), safe=False), SECONDS[column.type.unit])


def _typed(column: pa.ChunkedArray, is_category: bool) -> tuple[pa.ChunkedArray, StoredKind | None]:
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        kind, is_category = kind.value_type, True
    if types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind):
        return pa.chunked_array([[""] * len(column)], pa.string()), "nested"
    if not is_category:
        if types.is_date(kind) or types.is_timestamp(kind):
            return pc.divide(_seconds(column), 86_400.0), "date"
        if types.is_duration(kind) or types.is_time(kind):
            return pc.divide(_seconds(column), 3600.0), "duration"
        if types.is_floating(kind) or types.is_decimal(kind):
            return column.cast(pa.float64(), safe=False), None
    # Whole numbers too, since a long key does not fit a float.
    text = column.cast(kind).cast(pa.string())
    text = pc.utf8_capitalize(text) if types.is_boolean(kind) else text
    return tidy_cells(text.fill_null("")), "category" if is_category else None


def _first_days(periods: pa.ChunkedArray, unit: str) -> pa.ChunkedArray:
    """pandas stores a period as its count since 1970."""
    counts = periods.cast(pa.int64()).to_numpy()
    step = {"Q": "3M"}.get(unit, unit)
    return pa.chunked_array([counts.astype(f"datetime64[{step}]").astype("datetime64[D]")])


def from_arrow(table: pa.Table) -> Grid:
    by_pandas = table.schema.pandas_metadata or {}
    categories = {
        each["field_name"]
        for each in by_pandas.get("columns", ())
        if each["pandas_type"] == "categorical"
    }
    periods = {
        each["field_name"]: match[1]
        for each in by_pandas.get("columns", ())
        if (match := re.match(r"period\[([DWMQY])", each["numpy_type"]))
    }
    grid = Grid({}, np.arange(1, len(table) + 1))
    for given, name, column in zip(
        table.column_names, column_names(table.column_names), table.columns, strict=True
    ):
        is_index = given in by_pandas.get("index_columns", ())
        if unit := periods.get(given):
            column = _first_days(column, unit)
        cells, kind = _typed(column, given in categories)
        if is_index and given.startswith("__index_level_") and kind != "date":
            continue  # pandas' own row labels
        name = "(index)" if given == "__index_level_0__" else name
        grid.columns[name] = cells
        if getattr(column.type, "tz", None):
            grid.zoned.add(name)
        if kind:
            grid.stored_kinds[name] = kind
        if is_index:
            grid.index.add(name)
    return grid


def _as_arrow(column: Any) -> pa.Array:
    """Cells of mixed types, as a spreadsheet leaves them, are read as they would be from text."""
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array(column.astype(object).map(str, na_action="ignore"), from_pandas=True)


def from_frame(frame: "DataFrame") -> Grid:
    import pandas as pd  # Only for a caller who has it loaded already.

    check_size(len(frame), frame.shape[1] - 1)
    names = column_names([str(name) for name in frame.columns])
    table = frame.set_axis(names, axis=1)
    table.index = table.index.set_names(
        [None if name is None or str(name) in names else str(name) for name in table.index.names]
    )
    for name, kind in table.dtypes.items():
        if isinstance(kind, pd.SparseDtype):
            table[name] = table[name].to_numpy()
        elif isinstance(kind, pd.CategoricalDtype) and isinstance(
            kind.categories, pd.IntervalIndex
        ):
            table[name] = table[name].cat.rename_categories(str)
        elif kind == np.dtype(object):
            table[name] = _as_arrow(table[name]).to_pandas().set_axis(table.index)
    try:
        return from_arrow(pa.Table.from_pandas(table, nthreads=1))
    except pa.ArrowException as error:
        raise Refusal(f"a column cannot be read ({' '.join(map(str, error.args))})") from None


def read_parquet(path: Path) -> Grid:
    file = pq.ParquetFile(path, page_checksum_verification=True)
    check_size(file.metadata.num_rows, len(file.schema_arrow) - 1)
    return from_arrow(file.read())
