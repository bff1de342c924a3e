"""Least squares: (η − y)²/2."""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.losses.loss import Loss


class SquaredLoss(Loss):
    is_quadratic = True

    def value(self, y: Floats, eta: Floats) -> Floats:
        return (eta - y) ** 2 / 2

    @staticmethod
    def gradient(y: Floats, eta: Floats) -> Floats:
        return eta - y

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        return np.ones_like(eta)

    def deviance(self, y: Floats, eta: Floats) -> Floats:
        return (eta - y) ** 2

    def link(self, mean: Floats) -> Floats:
        return mean

    def inverse_link(self, eta: Floats) -> Floats:
        return eta
