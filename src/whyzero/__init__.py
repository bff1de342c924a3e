"""Exact, certified solvers under L1, L2 and other penalties, and what they say of a table."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyzero.models.cross_validation import cross_validate
    from whyzero.models.curves import Curve
    from whyzero.models.estimators import LinearClassifier, LinearRegressor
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
    from whyzero.tables.table_fit import TableFit, load_fit

__all__ = [
    "Curve",
    "ElasticNet",
    "L1Path",
    "LinearClassifier",
    "LinearRegressor",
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
_MODULES = {
    "Curve": "models.curves",
    "LinearClassifier": "models.estimators",
    "LinearRegressor": "models.estimators",
    "TableFit": "tables.table_fit",
    "cross_validate": "models.cross_validation",
    "fit_table": "tables.api",
    "load_fit": "tables.table_fit",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a job pays only for the modules that it needs.
    if name not in __all__:
        raise AttributeError(f"module 'whyzero' has no attribute {name!r}")
    return getattr(import_module(f"whyzero.{_MODULES.get(name, 'solvers')}"), name)


def __dir__() -> list[str]:
    return __all__
