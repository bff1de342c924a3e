"""Exact, certified solvers under L1, L2 and other penalties, and what they say of a table."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyzero.solvers import (
        ElasticNet,
        L1Path,
        Logistic,
        Lp,
        Quadratic,
        Solution,
        SolverError,
        l1_path,
        solve,
    )
    from whyzero.tables.api import fit_table
    from whyzero.tables.arrays import cross_validate
    from whyzero.tables.curves import Curve
    from whyzero.tables.table_fit import TableFit, load_fit

__all__ = [
    "Curve",
    "ElasticNet",
    "L1Path",
    "Logistic",
    "Lp",
    "Quadratic",
    "Solution",
    "SolverError",
    "TableFit",
    "cross_validate",
    "fit_table",
    "l1_path",
    "load_fit",
    "solve",
]
_OF_TABLES = {
    "Curve": "curves",
    "TableFit": "table_fit",
    "cross_validate": "arrays",
    "fit_table": "api",
    "load_fit": "table_fit",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a job pays only for the modules that it needs.
    if name not in __all__:
        raise AttributeError(f"module 'whyzero' has no attribute {name!r}")
    module = f"tables.{_OF_TABLES[name]}" if name in _OF_TABLES else "solvers"
    return getattr(import_module(f"whyzero.{module}"), name)


def __dir__() -> list[str]:
    return __all__
