"""α·Σ|wⱼ|ᵖ, whose ball goes from a cross, through a star, a diamond and a circle, to a square."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.products import DENSE, DIAGONAL
from whyzero.solvers.l1.penalty import L1
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.lp import separable
from whyzero.solvers.lp.certificate import check_in_the_plane
from whyzero.solvers.lp.ends import on_cross, on_square
from whyzero.solvers.lp.rounded import on_rounded_ball
from whyzero.solvers.lp.star import on_star
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Penalty, as_parameter
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Method, Work

WHERE = (
    "Lp(p) is solved by budget for a positive definite loss in two dimensions, and by alpha for a "
    "diagonal H in any. Lp(1), Lp(2) and ElasticNet are solved for every loss"
)


def _plane_hessians(losses: Quadratic) -> Floats:
    return losses.matrix if losses.form == DENSE else losses.matrix * np.eye(2)


def _is_diagonal(losses: Quadratic) -> bool:
    if losses.form != DENSE:
        return losses.form == DIAGONAL
    return bool(np.count_nonzero(losses.matrix) == np.count_nonzero(losses.roots))


def _coefficients(losses: Quadratic) -> tuple[Floats, Floats]:
    """The size of each one's centre, and its curvature. With no curvature there is no centre."""
    is_dense = losses.form == DENSE
    curvatures = np.einsum("nii->ni", losses.matrix) if is_dense else losses.matrix[:, :, 0]
    centres = losses.centre if losses.centre_is_given else losses.neg_gradient / curvatures
    return np.where(curvatures > 0, np.abs(centres), 0.0), curvatures


@dataclass(frozen=True)
class Lp(Penalty):
    """The penalty α·Σ|wⱼ|ᵖ, or the budget ‖w‖ₚ ≤ λ.

    Parameters
    ----------
    p : from 0 to infinity
        At 0 the penalty counts the non-zeros, and any budget over 0 allows one, of any size.
        At infinity it is α·max|wⱼ|.
    """

    p: float
    name = "lp"

    def __post_init__(self) -> None:
        object.__setattr__(self, "p", as_parameter(self.p, "p", math.inf))

    def size(self, weights: Floats) -> Floats:
        if self.p == 0:
            return np.where(np.count_nonzero(weights, axis=-1) > 1, np.inf, 0.0)
        sizes = np.moveaxis(np.abs(weights), -1, 0)
        largest = reduce(np.maximum, sizes)
        with np.errstate(invalid="ignore", over="ignore"):
            total = sum((each / largest) ** self.p for each in sizes)
            return np.where(largest > 0, largest * total ** (1 / self.p), 0.0)

    def outline(self, budget: float = 1.0, points: int = 721) -> Floats:
        """The cross has no end, so its arms are drawn to the budget."""
        if self.p == 0:
            arms = [[1, 0, 0, 0, -1, 0, 0, 0, 1], [0, 0, 1, 0, 0, 0, -1, 0, 0]]
            return budget * np.array(arms, dtype=np.float64)
        if self.p >= 1:
            return super().outline(budget, points)
        circle = L2.outline(1.0, points)  # Evenly spaced directions would miss the thin arms.
        return np.asarray(budget * np.sign(circle) * np.abs(circle) ** (2 / self.p))

    def _in_the_plane(self, losses: Quadratic, work: Work) -> None:
        hessians, centres, rows = _plane_hessians(losses), losses.centre, work.pending
        if self.p == 0:
            work.weights[rows] = on_cross(hessians, centres)[rows]
        elif self.p == math.inf:
            work.weights[rows] = on_square(hessians, centres, work.budget)[rows]
        else:
            (on_star if self.p < 1 else on_rounded_ball)(hessians, centres, self.p, work)

    def _strengths(self, alphas: Floats, curvatures: Floats) -> Floats:
        if (np.isinf(alphas[:, None] / curvatures) & (curvatures > 0)).any():
            raise ValueError("alpha over a curvature must be under 1e308")
        return np.where(curvatures > 0, alphas[:, None] / curvatures, 0.0)

    def _one_by_one(self, losses: Quadratic, work: Work) -> None:
        x, curvatures = _coefficients(losses)
        if self.p == math.inf:
            sizes = separable.clipped(x, curvatures, work.floor)
        else:
            sizes = separable.shrunk(self.p, x, self._strengths(work.floor, curvatures))
        work.weights[:], work.alpha[:] = np.copysign(sizes, losses.neg_gradient) + 0.0, work.floor

    def methods(self, losses: Quadratic, work: Work) -> list[Method]:
        return [self._one_by_one if np.isinf(work.budget).all() else self._in_the_plane]

    def check(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        if np.isfinite(work.budget).any():
            check_in_the_plane(_plane_hessians(losses), losses.centre, self.p, work, residuals)
            return
        (x, curvatures), sizes = _coefficients(losses), np.abs(work.weights)
        if self.p == math.inf:
            residuals[:] = separable.clipping_violation(x, curvatures, work.floor, sizes)
        else:
            k = self._strengths(work.floor, curvatures)
            residuals[:] = separable.violation(self.p, x, k, sizes).max(axis=1)
        work.pending[:] = ~(residuals <= TOLERANCE) | (work.weights * losses.neg_gradient < 0).any(
            axis=1
        )

    def minimise(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        if self.p in (1, 2):  # α·Σw² is L2 at twice the strength.
            (L1 if self.p == 1 else L2).minimise(
                losses, work._replace(floor=self.p * work.floor), residuals
            )
            work.alpha[:] /= self.p
            return
        is_unpenalised = losses.dimension == 2 and losses.definite.all() and not work.floor.any()
        by_budget = is_unpenalised or np.isfinite(work.budget).any()
        if by_budget and not (losses.dimension == 2 and losses.definite.all()):
            raise ValueError(f"{self!r} has no exact method for this loss by budget. {WHERE}")
        if not by_budget and not _is_diagonal(losses):
            raise ValueError(f"{self!r} has no exact method for this loss by alpha. {WHERE}")
        if by_budget:
            shut, free = work.budget == 0, self.size(losses.centre) <= work.budget
            work.weights[:] = np.where(shut[:, None], 0.0, losses.centre + 0.0)
            work.alpha[:], residuals[:] = np.where(shut, np.inf, 0.0), 0.0
            work.pending[shut | free] = False
        with np.errstate(all="ignore"):
            super().minimise(losses, work, residuals)
