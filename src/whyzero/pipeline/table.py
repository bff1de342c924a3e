"""A result table, read back. Importing pandas would take longer than most jobs that read one."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyzero.pipeline.files import as_given

Column = NDArray[Any]
# Columns of users' names, which may be 007, NA or =1+1; and all that are text whatever they hold.
USERS_NAMES = {"scenario", "design", "feature", "term", "copy_of", "partner", "level"}
NAMES = USERS_NAMES | {"reason", "joint_verdict", "read_as", "likely_cause"}


class Table:
    """Columns are attributes, and so are the cells of each row."""

    def __init__(self, columns: dict[str, Column]) -> None:
        self.columns = columns

    def __getattr__(self, name: str) -> Column:
        if name not in vars(self).get("columns", ()):
            raise AttributeError(f"the table has no column {name!r}")
        return self.columns[name]

    def __getitem__(self, rows: Column | slice) -> "Table":
        return Table({name: cells[rows] for name, cells in self.columns.items()})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __iter__(self) -> Iterator[SimpleNamespace]:
        for cells in zip(*(column.tolist() for column in self.columns.values()), strict=True):
            yield SimpleNamespace(**dict(zip(self.columns, cells, strict=True)))

    def where(self, **equal: object) -> "Table":
        matching = np.full(len(self), True)
        for name, value in equal.items():
            matching &= self.columns[name] == value
        return self[matching]

    def first(self, **equal: object) -> SimpleNamespace:
        [row] = self.where(**equal)[:1]
        return row

    def groups(self, name: str) -> dict[Any, "Table"]:
        """By the values of a column, in order of appearance."""
        values = dict.fromkeys(self.columns[name].tolist())
        return {value: self.where(**{name: value}) for value in values}


def _typed(name: str, cells: Sequence[str]) -> Column:
    if name not in NAMES:
        if cells and {*cells[:1]} <= {"True", "False"}:
            return np.array([cell == "True" for cell in cells])
        with suppress(ValueError):
            return np.array([*map(int, cells)])
        with suppress(ValueError):
            return np.array([float(cell or "nan") for cell in cells])
    given = {cell: as_given(cell) for cell in set(cells)}
    return np.array([given[cell] for cell in cells], dtype=object)


def parse_table(text: str) -> Table:
    columns = zip(*csv.reader(io.StringIO(text)), strict=True)
    return Table({cells[0]: _typed(cells[0], cells[1:]) for cells in columns})


def read_table(path: Path) -> Table:
    return parse_table(path.read_text("utf-8-sig"))


def read_tables(paths: Iterable[Path]) -> dict[str, Table]:
    """Each under its file's name."""
    return {path.stem: read_table(path) for path in paths}
