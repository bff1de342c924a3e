"""(α/2)‖w‖₂², whose ball is a sphere."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.arbitrary_precision import PreciseLoss, PrecisePoint
from whyzero.solvers.kernels.products import DIAGONAL, FACTOR
from whyzero.solvers.l2.circle import on_circle
from whyzero.solvers.l2.dual import by_dual
from whyzero.solvers.l2.lanczos import by_lanczos
from whyzero.solvers.l2.precise_secular import precise_optimum
from whyzero.solvers.l2.secular import by_secular_equation
from whyzero.solvers.l2.spectrum import by_spectrum, ridged_spectrum
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Method, Work, by_budget_in_the_plane


@dataclass(frozen=True)
class Ridge(Blend):
    name = "l2"
    l1_ratio = 0.0

    def size(self, weights: Floats) -> Floats:
        return np.asarray(np.sqrt(np.einsum("...i,...i->...", weights, weights)))

    def methods(self, losses: Quadratic, work: Work) -> list[Method]:
        if losses.form == DIAGONAL:
            return [by_secular_equation]
        ridged = partial(by_spectrum, decompose=ridged_spectrum)
        if (
            losses.form == FACTOR
            and losses.regression
            and not work.floor.any()
            and np.isinf(work.budget).all()
        ):
            return [by_dual, by_spectrum, ridged]
        general: list[Method] = [by_lanczos, by_spectrum, ridged]
        return [*on_circle, *general] if by_budget_in_the_plane(losses, work) else general

    def in_arbitrary_precision(
        self, loss: PreciseLoss, budget: float, floor: float
    ) -> PrecisePoint:
        return precise_optimum(loss, budget, floor)


L2 = Ridge()
