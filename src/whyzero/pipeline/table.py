"""Read result tables back as DataFrames, and pick out their rows."""

import io
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from whyzero.pipeline.files import NAMES, as_given


def parse_table(text: str) -> pd.DataFrame:
    """An empty cell is NaN among numbers, and stays empty among words."""
    table = pd.read_csv(
        io.StringIO(text),
        dtype=dict.fromkeys(NAMES, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
        low_memory=False,
    )
    for name, cells in table.items():
        if name in NAMES or pd.api.types.infer_dtype(cells) == "string":
            table[name] = cells.fillna("").map(as_given)
        elif table.empty:
            table[name] = cells.astype(float)
    return table


def read_table(path: Path) -> pd.DataFrame:
    return parse_table(path.read_text("utf-8-sig"))


def read_tables(paths: Iterable[Path]) -> dict[str, pd.DataFrame]:
    """Each under its file's name."""
    return {path.stem: read_table(path) for path in paths}


def where(table: pd.DataFrame, /, **equal: object) -> pd.DataFrame:
    """The rows with these values, numbered from 0 so that two such choices line up."""
    matching = np.full(len(table), True)
    for name, value in equal.items():
        matching &= table[name].to_numpy() == value
    return table[matching].reset_index(drop=True)


def groups(table: pd.DataFrame, name: str) -> dict[Any, pd.DataFrame]:
    """By the values of a column, in order of appearance, and numbered as by `where`."""
    return {value: rows.reset_index(drop=True) for value, rows in table.groupby(name, sort=False)}


def records(table: pd.DataFrame) -> list[SimpleNamespace]:
    """The rows as plain Python values, which is how a template takes them."""
    names = [*table.columns]
    return [
        SimpleNamespace(**dict(zip(names, row, strict=True)))
        for row in table.itertuples(False, None)
    ]


def first(table: pd.DataFrame, /, **equal: object) -> SimpleNamespace:
    [row] = records(where(table, **equal).head(1))
    return row
