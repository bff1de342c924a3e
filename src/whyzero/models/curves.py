"""The error of validation against alpha, and the alpha that it chooses."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Floats

GRID_POINTS = 101
# A curve whose lowest point is its last goes on, unless its last tenth fell by under this share of
# a standard error. Each further grid is as dense as the first, and half as long.
LEVELLED_OFF = 0.01


@dataclass(frozen=True)
class Curve:
    """The error on rows that were left out, at each alpha.

    Attributes
    ----------
    alphas
        The strengths of the penalty.
    errors
        The mean squared error or deviance, with each fold weighted by its rows.
    standard_errors
        The folds' deviation, weighted alike, over the root of their number.
    """

    alphas: Floats
    errors: Floats
    standard_errors: Floats

    @property
    def at_minimum(self) -> int:
        return int(self.errors.argmin())

    @property
    def minimum(self) -> float:
        """The alpha with the lowest error."""
        return float(self.alphas[self.at_minimum])

    @property
    def chosen(self) -> float:
        """The largest alpha whose error is within one standard error of the minimum."""
        limit = self.errors[self.at_minimum] + self.standard_errors[self.at_minimum]
        return float(self.alphas[self.errors <= limit].max())


def is_still_falling(curve: Curve) -> bool:
    fall = curve.errors[-1 - GRID_POINTS // 10] - curve.errors[-1]
    is_last = curve.at_minimum == len(curve.errors) - 1
    return bool(is_last and fall > LEVELLED_OFF * curve.standard_errors[-1])


def has_risen(curve: Curve) -> bool:
    """Whether its end is over a standard error above its lowest point."""
    return bool(curve.errors[-1] > (curve.errors + curve.standard_errors)[curve.at_minimum])


def further_alphas(curve: Curve) -> Floats:
    steps = np.arange(1, GRID_POINTS // 2 + 1)
    return np.asarray(curve.alphas[-1] * (curve.alphas[-1] / curve.alphas[-2]) ** steps)


def joined(first: Curve, rest: Curve) -> Curve:
    pairs = zip(vars(first).values(), vars(rest).values(), strict=True)
    return Curve(*map(np.concatenate, pairs))
