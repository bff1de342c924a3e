"""Penalty factors: α(ρ Σ aⱼ|wⱼ| + (1 − ρ) Σ bⱼwⱼ²/2), with its own aⱼ and bⱼ for each coefficient.

In u = aw the first part is plain L1. The second is then a plain ridge if b = a², and otherwise a
diagonal that is added to H. So the plain solvers and their certificate serve for all factors.
"""

from typing import NamedTuple, Self

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.optimality import path_residuals
from whyzero.solvers.quadratic import Quadratic


class Factors(NamedTuple):
    """A coefficient is free, and has no penalty, where both are 0."""

    l1: Floats
    l2: Floats

    @classmethod
    def plain(cls, size: int) -> Self:
        return cls(np.ones(size), np.ones(size))

    @property
    def is_free(self) -> Flags:
        return np.asarray(self.l1 == 0)

    @property
    def are_plain(self) -> bool:
        return bool((self.l1 == 1).all() and (self.l2 == 1).all())

    def only(self, terms: Ints | Flags) -> "Factors":
        return Factors(self.l1[terms], self.l2[terms])

    def penalty(self, ratio: float, coef: Floats) -> float:
        """At α = 1."""
        return float(ratio * self.l1 @ np.abs(coef) + (1 - ratio) * self.l2 @ coef**2 / 2)

    def units(self, ratio: float) -> Floats:
        """What each coefficient is multiplied by to make the penalty's leading part plain."""
        return self.l1 if ratio > 0 else np.sqrt(self.l2)


def residuals_with_factors(
    loss: Quadratic, factors: Factors, ratio: float, alphas: Floats, coef: Floats, products: Floats
) -> Floats:
    """As `path_residuals`, where no coefficient is free."""
    if factors.are_plain:
        return path_residuals(loss, ratio, alphas, coef, products)
    units = factors.units(ratio)
    if ratio in (0, 1):
        return path_residuals(loss.rescaled(units), ratio, alphas, coef * units, products / units)
    with_ridge = products + np.outer(alphas * (1 - ratio), factors.l2) * coef
    return path_residuals(
        loss.rescaled(units), 1.0, alphas * ratio, coef * units, with_ridge / units
    )
