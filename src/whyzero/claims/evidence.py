"""What one check records, for each of the three ways to check."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

# A formula takes SymPy and NumPy values alike, so both kinds of check test one statement.
Formula = Callable[..., Any]
FALSE_ALARM = 1e-9  # of one statistical comparison; a run makes fewer than a hundred


@dataclass(frozen=True)
class Evidence:
    method: str
    checked: str
    instances: int
    worst_error: float
    tolerance: float

    @property
    def passed(self) -> bool:
        return self.instances > 0 and self.worst_error <= self.tolerance


def symbolic(checked: str, *facts: Any) -> Evidence:
    """Each fact is a truth value, or an expression or matrix that must simplify to zero.

    The error is the number of facts that do not hold.
    """

    def holds(fact: Any) -> bool:
        if fact is None or isinstance(fact, bool | sp.logic.boolalg.BooleanAtom):
            return bool(fact)
        entries = fact if isinstance(fact, sp.MatrixBase) else [fact]
        return all(sp.simplify(entry) == 0 for entry in entries)

    return Evidence("symbolic", checked, len(facts), sum(not holds(fact) for fact in facts), 0)


def numerical(checked: str, errors: Iterable[ArrayLike], tolerance: float) -> Evidence:
    """One error, or one array of them, for each instance."""
    sizes = (
        errors if isinstance(errors, np.ndarray) else np.array([np.abs(e).max() for e in errors])
    )
    worst = float(np.abs(sizes.astype(np.float64)).max(initial=0))
    return Evidence("numerical", checked, len(sizes), worst, tolerance)


def hoeffding(trials: int) -> float:
    """The mean of this many values in [0, 1] strays further with probability under FALSE_ALARM."""
    return math.sqrt(math.log(2 / FALSE_ALARM) / (2 * trials))


def statistical(checked: str, errors: Iterable[float], trials: int, tolerance: float) -> Evidence:
    """One error for each simulation of `trials` trials."""
    sizes = np.abs([*errors])
    return Evidence("statistical", checked, trials * len(sizes), float(sizes.max()), tolerance)
