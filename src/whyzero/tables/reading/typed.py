"""Read Arrow's columns, from Parquet or from a frame. What a column is stored as is what it is."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from whyzero.errors import Refusal
from whyzero.tables.limits import check_size
from whyzero.tables.reading.grid import Grid, StoredKind, column_names, loose, tidy_cells
from whyzero.tables.request import Request

if TYPE_CHECKING:
    from pandas import PeriodIndex

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
# The names of periods in files that pandas wrote before 2.2.
OLD_PERIODS = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}


class Stored(NamedTuple):
    """One column, with what pandas says of it."""

    name: str
    cells: pa.ChunkedArray
    is_category: bool = False
    period: str = ""  # such as Q-MAR. The cells then count those since 1970.
    is_index: bool = False
    is_unnamed: bool = False  # of an index


def _seconds(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("s"))
    ticks = column.cast(pa.int32() if pa.types.is_time32(column.type) else pa.int64())
    return pc.multiply(ticks.cast(pa.float64(), safe=False), SECONDS[column.type.unit])


def _freq(period: str) -> str:
    return re.sub(r"(?<![A-Za-z-])[A-Z]\b", lambda old: OLD_PERIODS.get(old[0], old[0]), period)


def _periods(counts: pa.ChunkedArray, period: str) -> "PeriodIndex":
    import pandas as pd  # Slow to import, and seldom needed.

    ordinals = counts.cast(pa.int64()).fill_null(np.iinfo(np.int64).min)  # which is pandas' NaT
    try:
        return pd.PeriodIndex(
            pd.arrays.PeriodArray(ordinals.to_numpy(), dtype=pd.PeriodDtype(_freq(period)))
        )
    except (TypeError, ValueError):
        raise Refusal(f"it has periods of an unknown kind, {period!r:.40}") from None


def _starts(periods: "PeriodIndex") -> pa.ChunkedArray:
    ticks = np.asarray(periods.asfreq("us", how="S").astype(np.int64))
    return pa.chunked_array([pa.array(ticks, pa.timestamp("us"), mask=periods.isna())])


def read_periods(grid: Grid, name: str, period: str) -> None:
    """Text such as 2021 or 2021Q2 becomes stored dates, since only `period` says when it began."""
    import pandas as pd

    cells = grid.columns[name].cast(pa.string()).fill_null("")
    if pc.all(pc.match_substring_regex(cells, r"^(\d{4}(Q[1-4])?)?$")).as_py():
        periods = pd.PeriodIndex([cell or None for cell in cells.to_pylist()], freq=_freq(period))
        grid.columns[name] = pc.divide(_seconds(_starts(periods)), 86_400.0)
        grid.stored_kinds[name] = "date"


def _as_in_a_csv_file(cells: pa.ChunkedArray, period: str) -> pa.ChunkedArray:
    """So that a level has one name, wherever its rows come from."""
    if period or pa.types.is_temporal(cells.type):
        cells = cells.cast(pa.int64()) if period else cells
        distinct = cells.unique().drop_null()
        values = _periods(distinct, period) if period else distinct.to_pandas()
        return pa.array([*values.astype(str)], pa.string()).take(pc.index_in(cells, distinct))
    if pa.types.is_float16(cells.type):
        return pa.array(cells.to_numpy().astype(str), mask=cells.is_null().to_numpy())
    text = cells.cast(pa.string())
    return pc.utf8_capitalize(text) if pa.types.is_boolean(cells.type) else text


def _decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type.value_type
    kind = pa.large_string() if pa.types.is_string_view(kind) else kind  # Arrow cannot take those.
    parts = [part.dictionary.cast(kind).take(part.indices) for part in column.chunks]
    return pa.chunked_array(parts, kind)


def _typed(column: Stored, wants_levels: bool) -> tuple[pa.ChunkedArray, StoredKind | None]:
    cells, types = column.cells, pa.types
    is_category = column.is_category or types.is_dictionary(cells.type)
    cells = _decoded(cells) if types.is_dictionary(cells.type) else cells
    as_text = is_category or wants_levels
    if column.period and not as_text:
        cells = _starts(_periods(cells, column.period))
    kind = cells.type
    is_extension = isinstance(kind, pa.BaseExtensionType) and not column.period
    if types.is_nested(kind) or types.is_interval(kind) or is_extension or "binary" in str(kind):
        return pa.chunked_array([[""] * len(cells)], pa.string()), "nested"
    if not as_text:
        if types.is_date(kind) or types.is_timestamp(kind):
            return pc.divide(_seconds(cells), 86_400.0), "date"
        if types.is_duration(kind) or types.is_time(kind):
            return pc.divide(_seconds(cells), 3600.0), "duration"
        if types.is_floating(kind) or types.is_decimal(kind):
            return cells.cast(pa.float64(), safe=False), None
    # Whole numbers too, since a long key does not fit a float.
    text = _as_in_a_csv_file(cells, column.period)
    return tidy_cells(text.fill_null("")), "category" if is_category else None


def from_columns(columns: Iterable[Stored], rows: int, request: Request) -> Grid:
    grid, every = Grid({}, np.arange(1, rows + 1)), [*columns]
    categories = {*map(loose, request.categories)} - {*map(loose, request.numbered_levels)}
    for name, column in zip(column_names([each.name for each in every]), every, strict=True):
        cells, kind = _typed(column, loose(name) in categories)
        if column.is_unnamed and kind != "date":
            continue  # pandas' own row labels
        name = "(index)" if name == "__index_level_0__" else name
        grid.columns[name] = cells
        if getattr(column.cells.type, "tz", None):
            grid.zoned.add(name)
        if kind:
            grid.stored_kinds[name] = kind
        if column.period:
            grid.periods[name] = column.period
        if column.is_index:
            grid.index.add(name)
    return grid


def from_arrow(table: pa.Table, request: Request) -> Grid:
    by_pandas = table.schema.pandas_metadata or {}
    described = {each["field_name"]: each for each in by_pandas.get("columns", ())}

    def stored(name: str, cells: pa.ChunkedArray) -> Stored:
        about, is_index = described.get(name, {}), name in by_pandas.get("index_columns", ())
        period = re.fullmatch(r"period\[(.+)\]", about.get("numpy_type", ""))
        return Stored(
            name,
            cells,
            is_category=about.get("pandas_type") == "categorical",
            period=period[1] if period else "",
            is_index=is_index,
            is_unnamed=is_index and name.startswith("__index_level_"),
        )

    return from_columns(map(stored, table.column_names, table.columns), len(table), request)


def read_parquet(path: Path, request: Request) -> Grid:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        check_size(file.metadata.num_rows, len(file.schema_arrow) - 1)
        return from_arrow(file.read(), request)
