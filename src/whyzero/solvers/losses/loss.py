"""What every loss knows of itself."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import Callback, row_by_row


class Loss(ABC):
    """A convex loss of a row's target y and its linear predictor η. All methods work row by row.

    A row may have several predictors. They then run along the axis of η before the last.
    """

    is_quadratic: ClassVar[bool] = False  # If so, sums of products can stand in for the rows.
    has_classes: ClassVar[bool] = False  # If so, folds are stratified.
    is_never_negative: ClassVar[bool] = False  # of its target

    @abstractmethod
    def value(self, y: Floats, eta: Floats) -> Floats:
        """Half the deviance: it is 0 where the fit is perfect."""

    @staticmethod
    @abstractmethod
    def gradient(y: Floats, eta: Floats) -> Floats:
        """The derivative in η. Numba also compiles this for two numbers, so keep to plain NumPy."""

    @abstractmethod
    def curvature(self, y: Floats, eta: Floats) -> Floats:
        """The second derivative in η."""

    @abstractmethod
    def link(self, mean: Floats) -> Floats:
        """The η that predicts this mean."""

    @abstractmethod
    def inverse_link(self, eta: Floats) -> Floats:
        """The mean that η predicts."""

    def outputs(self, y: Floats) -> tuple[int, ...]:
        """The shape of one row's η."""
        return ()

    def observed(self, y: Floats, outputs: tuple[int, ...]) -> Floats:
        """That of which `inverse_link` gives the mean."""
        return y

    def coupling(self, eta: Floats) -> Floats:
        """u, where the second derivative in two different predictors of a row is −uₖuₘ."""
        return np.zeros_like(eta)

    @property
    def gradient_in_place(self) -> Callback:
        """What the compiled steps call, on a stretch of rows."""
        return row_by_row(self.gradient)

    def deviance(self, y: Floats, eta: Floats) -> Floats:
        return 2 * self.value(y, eta)

    def falls_towards(self, y: Floats) -> Floats:
        """1 or −1 where the loss falls for ever as η goes that way, and else 0."""
        return np.zeros_like(y)

    def gains(self, y: Floats, changes: Floats) -> Floats:
        """Of changes in η. If none is negative and one is positive, the loss falls for ever."""
        downhill = self.falls_towards(y)
        return np.where(downhill == 0, -np.abs(changes), downhill * changes)

    def check(self, y: Floats) -> None:
        """Raise ValueError if this loss cannot have these targets."""
        if self.is_never_negative and (y < 0).any():
            raise ValueError(f"y must not be negative under this loss, but has {y.min():g}")
        if self.is_never_negative and not y.any():
            raise ValueError("y must not be all 0 under this loss")
