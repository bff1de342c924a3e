"""Exact, certified L1 and L2 solvers for quadratic losses."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyzero.solvers import L1Path, Quadratic, Solution, SolverError, l1_path, solve

__all__ = ["L1Path", "Quadratic", "Solution", "SolverError", "l1_path", "solve"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a job pays only for the modules that it needs.
    if name not in __all__:
        raise AttributeError(f"module 'whyzero' has no attribute {name!r}")
    return getattr(import_module("whyzero.solvers"), name)
