"""The penalties that have a name."""

from whyzero.solvers.l1.penalty import L1
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.penalty import Penalty

# The two that every study sets side by side.
COMPARED: tuple[Penalty, ...] = (L1, L2)
NAMED: dict[str, Penalty] = {penalty.name: penalty for penalty in COMPARED}


def as_penalty(given: Penalty | str) -> Penalty:
    if isinstance(given, Penalty):
        return given
    if not (isinstance(given, str) and given in NAMED):
        raise ValueError(
            f"penalty must be {' or '.join(map(repr, NAMED))}, or an ElasticNet or Lp, "
            f"not {given!r}"
        )
    return NAMED[given]
