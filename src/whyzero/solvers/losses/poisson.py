"""Counts, and other amounts that are never negative: exp(η) − yη, less its least value."""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.exponential import exp
from whyzero.solvers.losses.loss import Loss


class PoissonLoss(Loss):
    is_never_negative = True

    def value(self, y: Floats, eta: Floats) -> Floats:
        # Measured from η = log y, so that a large count that is fitted well keeps its digits.
        excess = eta - np.log(np.where(y > 0, y, 1))
        return np.where(y > 0, y * (np.expm1(excess) - excess), np.exp(eta))

    @staticmethod
    def gradient(y: Floats, eta: Floats) -> Floats:
        gradient: Floats = exp(eta) - y
        return gradient

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        return np.asarray(np.exp(eta))

    def link(self, mean: Floats) -> Floats:
        return np.asarray(np.log(mean))

    def inverse_link(self, eta: Floats) -> Floats:
        return np.asarray(np.exp(eta))

    def falls_towards(self, y: Floats) -> Floats:
        return np.where(y == 0, -1.0, 0.0)
