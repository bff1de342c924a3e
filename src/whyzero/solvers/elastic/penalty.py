"""α(ρ‖w‖₁ + (1 − ρ)‖w‖₂²/2). At a given α that is L1, on a loss with a ridge added to H."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.solvers.arbitrary_precision import PreciseLoss, PrecisePoint, has_uneven_scales
from whyzero.solvers.elastic import descent
from whyzero.solvers.elastic.budget import by_search
from whyzero.solvers.elastic.dual import by_dual
from whyzero.solvers.hessians import unit_diagonal
from whyzero.solvers.kernels.products import DENSE, DIAGONAL
from whyzero.solvers.l1.homotopy import by_homotopy
from whyzero.solvers.l1.penalty import L1
from whyzero.solvers.l1.pivoting import MIN_DIMENSION, by_pivoting
from whyzero.solvers.l1.precise_path import precise_knots
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.optimality import ALIKE, TOLERANCE
from whyzero.solvers.penalty import Blend, as_parameter
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Method, Work

MAX_PRECISE_WEIGHTS = 200  # that are non-zero. With a ridge, the rank does not limit them.
FIRM = 1e-7  # the least ridge, as a share of the largest curvature
FIRM_FOR_A_STEP = 1e-12  # Doubles still see this much, and the true loss certifies the end.
NEXT_TO_NOTHING = Decimal("1e-60")  # as a share of the gradient, the α that stands for 0


@dataclass(frozen=True)
class ElasticNet(Blend):
    """The penalty α(ρ‖w‖₁ + (1 − ρ)‖w‖₂²/2). A budget λ allows as much of it as (λ, 0, …) has.

    Parameters
    ----------
    l1_ratio : from 0 to 1
        ρ. At 1 this is L1, and at 0 it is L2.
    """

    l1_ratio: float
    name = "elastic"

    def __post_init__(self) -> None:
        object.__setattr__(self, "l1_ratio", as_parameter(self.l1_ratio, "l1_ratio", 1))

    def size(self, weights: Floats) -> Floats:
        ratio = self.l1_ratio
        twice = 2 * ratio * L1.size(weights) + (1 - ratio) * L2.size(weights) ** 2
        return np.asarray(
            twice / np.maximum(ratio + np.sqrt(ratio**2 + (1 - ratio) * twice), 1e-300)
        )

    def outline(self, budget: float = 1.0, points: int = 721) -> Floats:
        """Unlike a norm's ball, it changes its shape with the budget."""
        ratio, directions = self.l1_ratio, L2.outline(1.0, points)
        straight = ratio * np.abs(directions).sum(axis=0)
        twice = 2 * ratio * budget + (1 - ratio) * budget**2
        reach = twice / (straight + np.sqrt(straight**2 + (1 - ratio) * twice))
        return np.asarray(directions * reach)

    def _by_thresholding(self, losses: Quadratic, work: Work) -> None:
        kink, ridge = np.outer([self.l1_ratio, 1 - self.l1_ratio], work.floor)[:, :, None]
        lead = losses.neg_gradient - np.clip(losses.neg_gradient, -kink, kink)
        work.weights[:] = lead / np.where(lead == 0, 1, losses.matrix[:, :, 0] + ridge)
        work.alpha[:] = work.floor

    def _as_l1(self, losses: Quadratic, work: Work, method: Callable[..., None]) -> None:
        ratio = self.l1_ratio
        method(losses, work._replace(floor=ratio * work.floor), ridge_per_alpha=(1 - ratio) / ratio)
        np.copyto(work.alpha, work.floor, where=work.pending & ~np.isnan(work.alpha))

    def _least_curvature(self, losses: Quadratic, work: Work, n: int) -> float:
        """With the ridge and on one scale, among the coefficients that are or could be non-zero."""
        weights, roots, alpha = work.weights[n], losses.roots[n], work.floor[n]
        if not np.isfinite(weights).all():
            return 0.0
        neg_gradients = losses.neg_gradient[n] - losses.times(weights, n)
        doubt = TOLERANCE * (losses.gradient_terms[n] + roots * (roots @ np.abs(weights)))
        could_enter = np.abs(neg_gradients) >= alpha * self.l1_ratio - doubt
        terms = np.flatnonzero(((weights != 0) | could_enter) & (roots > 0))
        if len(terms) > 2 * losses.matrix.shape[2]:  # So many are too dear to decompose.
            return 0.0
        hessian = losses.block(terms, n) + alpha * (1 - self.l1_ratio) * np.eye(len(terms))
        return float(np.linalg.eigvalsh(unit_diagonal(hessian)[0])[0]) if len(terms) else 1.0

    def _is_hidden(self, losses: Quadratic, work: Work, among: Flags) -> Flags:
        """Along a flat direction only the ridge decides, and beside H its rounding may hide it."""
        hidden = among & ~losses.definite
        if hidden.any():
            hidden &= (1 - self.l1_ratio) * work.floor <= FIRM * losses.roots.max(axis=1) ** 2
        firm = FIRM_FOR_A_STEP if losses.is_newton_model else FIRM
        for n in np.flatnonzero(hidden).tolist():
            hidden[n] = self._least_curvature(losses, work, n) <= firm
        return hidden

    def _where_firm(self, losses: Quadratic, work: Work, method: Method) -> None:
        method(losses, work)
        work.alpha[self._is_hidden(losses, work, work.pending)] = np.nan

    def methods(self, losses: Quadratic, work: Work) -> list[Method]:
        if losses.form == DIAGONAL:
            return [self._by_thresholding]
        pivoting, homotopy = (partial(self._as_l1, method=m) for m in (by_pivoting, by_homotopy))
        dual = partial(by_dual, ratio=self.l1_ratio)
        by_size: list[tuple[int, Method]] = [
            (descent.MIN_DIMENSION, partial(descent.by_descent, ratio=self.l1_ratio)),
            (MIN_DIMENSION, pivoting),
            (1, homotopy),
        ]
        primal: list[Method] = [
            partial(self._where_firm, method=method)
            for least, method in by_size
            if losses.dimension >= least
        ]
        if losses.form == DENSE:
            return [*primal, dual]
        # The dual needs many steps where the columns' scales differ.
        scales = losses.roots[losses.roots > 0]
        are_alike = scales.max(initial=0) <= ALIKE * scales.min(initial=np.inf)
        return [dual, primal[-1]] if are_alike else [primal[-1], dual]

    def in_arbitrary_precision(
        self, loss: PreciseLoss, budget: float, floor: float
    ) -> PrecisePoint:
        ratio, neg_gradient = Decimal(self.l1_ratio), abs(loss.neg_gradient).max()
        alpha = Decimal(floor) or NEXT_TO_NOTHING * neg_gradient
        ridged = loss.with_ridge(alpha * (1 - ratio))
        weights = precise_knots(ridged, math.inf, alpha * ratio, MAX_PRECISE_WEIGHTS)[-1].weights
        if not floor:  # A weight that is only of the size of α is zero in the limit.
            weights[abs(weights) < NEXT_TO_NOTHING.sqrt() * abs(weights).max()] = Decimal(0)
        return PrecisePoint(Decimal(floor), weights)

    def needs_arbitrary_precision(self, losses: Quadratic, work: Work) -> Flags:
        unsure = self._is_hidden(losses, work, has_uneven_scales(losses))
        return super().needs_arbitrary_precision(losses, work) | unsure

    def minimise(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        if self.l1_ratio in (0, 1):
            (L1 if self.l1_ratio else L2).minimise(losses, work, residuals)
        elif np.isinf(work.budget).all():
            super().minimise(losses, work, residuals)
        else:
            by_search(self, losses, work, residuals)
