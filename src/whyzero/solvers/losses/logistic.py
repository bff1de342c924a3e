"""A yes or a no: log(1 + exp(η)) − yη, for the labels 0 and 1.

With t = ±1 for the label, a row's margin is m = tη and its loss is log(1 + e⁻ᵐ). All is worked out
from the margin, so that a row that is fitted well keeps its digits.
"""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.exponential import exp
from whyzero.solvers.losses.loss import Loss


class LogisticLoss(Loss):
    has_classes = True

    def value(self, y: Floats, eta: Floats) -> Floats:
        # As np.logaddexp(0, -margin), which is several times slower.
        return np.asarray(np.log1p(np.exp(-np.abs(eta))) + np.maximum((1 - 2 * y) * eta, 0))

    @staticmethod
    def gradient(y: Floats, eta: Floats) -> Floats:
        sign = 2 * y - 1
        gradient: Floats = -sign / (1 + exp(sign * eta))
        return gradient

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta))
        return np.asarray(odds / (1 + odds) ** 2)

    def link(self, mean: Floats) -> Floats:
        return np.asarray(np.log(mean) - np.log1p(-mean))

    def inverse_link(self, eta: Floats) -> Floats:
        return np.asarray(np.exp(-np.logaddexp(0, -eta)))

    def falls_towards(self, y: Floats) -> Floats:
        return 2 * y - 1

    def check(self, y: Floats) -> None:
        if len(others := y[(y != 0) & (y != 1)]):
            raise ValueError(f"y must hold only the labels 0 and 1, but has {others[0]:g}")
