"""What a solving method is handed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.quadratic import Quadratic


class Work(NamedTuple):
    """One row per loss. A method fills `weights` and `alpha` where `pending`, or writes NaN.

    Both forms of the problem are one: take the least alpha ≥ `floor` whose optimum fits `budget`.
    A constrained problem has floor 0, and a penalised one an infinite budget.
    """

    budget: Floats
    floor: Floats
    pending: Flags
    weights: Floats
    alpha: Floats


def new_work(losses: Quadratic, budget: Floats, floor: Floats) -> Work:
    count = len(losses)
    return Work(
        budget, floor, np.full(count, True), np.empty_like(losses.neg_gradient), np.empty(count)
    )


Method = Callable[[Quadratic, Work], None]


def by_budget_in_the_plane(losses: Quadratic, work: Work) -> bool:
    """The case that unrolled methods take, because loops would cost more than the arithmetic."""
    return losses.form == DENSE and losses.dimension == 2 and bool(np.isfinite(work.budget).all())
