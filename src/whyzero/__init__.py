"""Exact, certified solvers for quadratic and logistic losses under L1, L2 and other penalties."""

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

__all__ = [
    "ElasticNet",
    "L1Path",
    "Logistic",
    "Lp",
    "Quadratic",
    "Solution",
    "SolverError",
    "l1_path",
    "solve",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a job pays only for the modules that it needs.
    if name not in __all__:
        raise AttributeError(f"module 'whyzero' has no attribute {name!r}")
    return getattr(import_module("whyzero.solvers"), name)
