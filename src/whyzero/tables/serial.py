"""Take the serial correlation out of a series, before anything is chosen (Cochrane and Orcutt).

If each error is ρ times the one before plus something new, then yₜ − ρyₜ₋₁ is the same linear
function of xₜ − ρxₜ₋₁, with independent errors. Without this, unrelated series that wander explain
each other.
"""

from dataclasses import dataclass, replace

import numpy as np

from whyzero.arrays import Floats
from whyzero.tables.design import Design
from whyzero.tables.timelines import Timeline

LEAST_PAIRS = 20
LEAST_CORRELATION, LEAST_SCORE = 0.2, 2.5  # The second is in standard errors.
# An estimate of ρ = 1 from n pairs falls short by up to about this much over n.
SHORTFALL = 15
MOST_STEPS = 50


def lag_correlation(residuals: Floats, line: Timeline) -> float:
    if len(line.later) < LEAST_PAIRS:
        return 0.0
    later, earlier = (
        residuals[rows] - residuals[rows].mean() for rows in (line.later, line.earlier)
    )
    scale = np.linalg.norm(later) * np.linalg.norm(earlier)
    return float(later @ earlier / scale) if scale else 0.0


def is_serial(correlation: float, line: Timeline) -> bool:
    return bool(
        correlation > LEAST_CORRELATION and correlation * np.sqrt(len(line.later)) > LEAST_SCORE
    )


def least_squares(terms: Floats, target: Floats) -> Floats:
    """The slopes, with a free intercept."""
    return np.asarray(
        np.linalg.lstsq(terms - terms.mean(axis=0), target - target.mean(), rcond=1e-10)[0]
    )


@dataclass(frozen=True)
class Differencing:
    line: Timeline
    rho: float

    def __call__(self, values: Floats) -> Floats:
        return values[self.line.later] - self.rho * values[self.line.earlier]

    def of_design(self, design: Design) -> Design:
        later, matrix = self.line.later, self(design.matrix)
        # Evenly spaced dates have equal steps, but for their rounding.
        even = np.ptp(matrix, axis=0) <= 1e-12 * np.abs(design.matrix).max(axis=0)
        matrix[:, even] = 0
        return replace(
            design,
            matrix=matrix,
            target=self(design.target),
            groups=np.unique(design.groups[later], return_inverse=True)[1],
            pools=[pool._replace(codes=pool.codes[later]) for pool in design.pools],
            times=self.line.times[later],
        )


def estimate(terms: Floats, target: Floats, line: Timeline) -> Differencing:
    """Fit the slopes and ρ in turn. Starting from ρ = 1, no chance fit of the levels is let in."""
    rho = 1.0
    for _ in range(MOST_STEPS):
        differenced = Differencing(line, rho)
        residuals = target - terms @ least_squares(differenced(terms), differenced(target))
        rho, before = max(lag_correlation(residuals, line), 0.0), rho
        if abs(rho - before) < 1e-4:
            break
    is_a_walk = rho > 0.5 and len(line.later) * (1 - rho) < SHORTFALL
    return Differencing(line, 1.0 if is_a_walk else round(rho, 2))
