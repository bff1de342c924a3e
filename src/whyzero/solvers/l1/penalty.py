"""α‖w‖₁, whose ball is a diamond."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.arbitrary_precision import PreciseLoss, PrecisePoint
from whyzero.solvers.kernels.products import DENSE, DIAGONAL
from whyzero.solvers.l1.diamond import on_diamond
from whyzero.solvers.l1.homotopy import RESCUE_RIDGE, by_homotopy
from whyzero.solvers.l1.pivoting import MIN_DIMENSION, by_pivoting
from whyzero.solvers.l1.precise_path import precise_knots
from whyzero.solvers.l1.thresholding import by_thresholding
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Method, Work, by_budget_in_the_plane


@dataclass(frozen=True)
class Lasso(Blend):
    name = "l1"
    l1_ratio = 1.0

    def size(self, weights: Floats) -> Floats:
        return np.asarray(np.einsum("...i->...", np.abs(weights)))

    def methods(self, losses: Quadratic, work: Work) -> list[Method]:
        if losses.form == DIAGONAL:
            return [by_thresholding]
        general: list[Method] = [by_homotopy, partial(by_homotopy, ridge_share=RESCUE_RIDGE)]
        if losses.form == DENSE and losses.dimension >= MIN_DIMENSION:
            return [by_pivoting, *general]
        return [on_diamond, *general] if by_budget_in_the_plane(losses, work) else general

    def in_arbitrary_precision(
        self, loss: PreciseLoss, budget: float, floor: float
    ) -> PrecisePoint:
        return precise_knots(loss, budget, floor)[-1]


L1 = Lasso()
