"""What every penalty knows of itself."""

from abc import ABC, abstractmethod
from numbers import Real
from typing import ClassVar

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.solvers import optimality
from whyzero.solvers.arbitrary_precision import (
    PreciseLoss,
    PrecisePoint,
    beyond_doubles,
    is_affordable,
    precisely,
)
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Method, Work


def as_parameter(value: object, name: str, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= most:
        raise ValueError(f"{name} must be a number from 0 to {most:g}, not {value!r}")
    return float(value)


class Penalty(ABC):
    """Subclasses are frozen dataclasses, so that equal penalties compare and print alike."""

    name: ClassVar[str]  # as settings and result tables spell it

    @abstractmethod
    def size(self, weights: Floats) -> Floats:
        """The least budget that allows these weights, which lie along the last axis."""

    @abstractmethod
    def methods(self, losses: Quadratic, work: Work) -> list[Method]:
        """Those to try, in order."""

    @abstractmethod
    def check(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        """Write the violation of each pending answer, and clear `pending` for those that hold."""

    def minimise(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        """Each method is handed only the losses that those before it failed."""
        for method in self.methods(losses, work):
            if not work.pending.any():
                break
            method(losses, work)
            self.check(losses, work, residuals)

    def outline(self, budget: float = 1.0, points: int = 721) -> Floats:
        """Its ball in the plane: rows w and h, once round from the positive w axis."""
        angles = np.linspace(0, 2 * np.pi, points)
        directions = np.column_stack([np.cos(angles), np.sin(angles)]).round(15)
        return np.asarray(budget * directions.T / self.size(directions))


@kernel
def _take_plain(
    centres: Floats, definite: Flags, neg_gradients: Floats, ratio: float, work: Work
) -> Flags:
    """Answer where the optimum is the origin or the centre, and say where that is."""
    taken = np.empty(len(centres), np.bool_)
    for n in range(len(centres)):
        sizes = squares = strongest = 0.0
        for j in range(centres.shape[1]):
            sizes, squares = sizes + abs(centres[n, j]), squares + centres[n, j] ** 2
            strongest = max(strongest, abs(neg_gradients[n, j]))
        budget = work.budget[n]
        allowed = optimality.level(budget, budget * budget, ratio)
        free = (
            definite[n]
            & (work.floor[n] == 0)
            & (optimality.level(sizes, squares, ratio) <= allowed)
        )
        taken[n] = free | (strongest == 0) | (budget == 0)
        if taken[n]:
            for j in range(centres.shape[1]):
                work.weights[n, j] = centres[n, j] if free else 0.0
            work.alpha[n] = strongest / ratio if budget == 0 and strongest > 0 else work.floor[n]
    return taken


class Blend(Penalty):
    """α(ρ‖w‖₁ + (1 − ρ)‖w‖₂²/2), for which one set of optimality conditions serves every ρ."""

    l1_ratio: float

    @abstractmethod
    def in_arbitrary_precision(
        self, loss: PreciseLoss, budget: float, floor: float
    ) -> PrecisePoint:
        """The optimum, with all the digits that the loss's scales call for."""

    def check(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        optimality.check(losses, self.l1_ratio, work, residuals)

    def minimise(self, losses: Quadratic, work: Work, residuals: Floats) -> None:
        taken = _take_plain(
            losses.centre, losses.definite, losses.neg_gradient, self.l1_ratio, work
        )
        if taken.any():
            work.pending[taken] = False
            self.check(losses, work._replace(pending=taken), residuals)
            work.pending[taken] = True  # those that failed
        super().minimise(losses, work, residuals)
        if is_affordable(losses):
            for index in np.flatnonzero(self.needs_arbitrary_precision(losses, work)).tolist():
                self._settle(losses, index, work, residuals)

    def needs_arbitrary_precision(self, losses: Quadratic, work: Work) -> Flags:
        return work.pending | (beyond_doubles(losses, work.alpha) & (work.budget > 0))

    def _settle(self, losses: Quadratic, index: int, work: Work, residuals: Floats) -> None:
        budget = float(work.budget[index])
        with precisely(losses, index) as loss:
            point = self.in_arbitrary_precision(loss, budget, float(work.floor[index]))
            residual = loss.residual(point, self.l1_ratio, budget)
        if residual <= optimality.TOLERANCE:
            work.weights[index], work.alpha[index] = point.weights.astype(float) + 0.0, point.alpha
            work.pending[index], residuals[index] = False, residual
