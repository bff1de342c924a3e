"""Stability selection: how often a feature is used in random halves of the rows.

The halves come in complementary pairs (Meinshausen and Bühlmann, 2010; Shah and Samworth, 2013).
"""

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.models.fit import Fit
from whyzero.models.fitting import fit_on
from whyzero.models.resampling import Split, halves
from whyzero.models.sample import Sample
from whyzero.models.workers import Workers
from whyzero.solvers.penalty import Blend

HALF_SAMPLES = 100


def half_sample_coef(
    whole: Fit, penalty: Blend, alpha: float, rng: np.random.Generator, workers: Workers
) -> Floats:
    """With a row for each half. A split's halves are neighbours."""
    problem = whole.problem
    # Alpha is in the target's units, and some groups may be far larger in those than others.
    follows_the_target = problem.groups is not None and not problem.loss.has_classes

    def of_half(half: Sample) -> Floats:
        fit = fit_on(half)
        share = fit.deviation / (whole.deviation or 1) if follows_the_target else 1.0
        return fit.at_or_near(penalty, share * alpha).coef

    def of_both(split: Split) -> Floats:
        return np.vstack([*map(of_half, whole.sample.split(*split))])

    return np.vstack(workers.each(of_both, halves(problem, HALF_SAMPLES // 2, rng), whole.sample))


def usual_use(halves: Floats) -> Flags:
    """For each term, whether each half uses it with the sign that it most often has."""
    signs = np.sign(halves)
    return np.asarray(signs * np.where(signs.sum(axis=0) < 0, -1, 1) > 0)


def zero_frequency(halves: Floats, has_levels: bool) -> float:
    """Among many levels, every half finds some to use. So a level counts only if it is the column's
    most used one, or if the other half of the split uses it too, with the same sign."""
    if not has_levels:
        return float(np.mean(~halves.any(axis=1)))
    usual = usual_use(halves)
    in_both = (halves[::2] * halves[1::2] > 0).any(axis=1).repeat(2)
    steadiest = usual[:, usual.sum(axis=0) == usual.sum(axis=0).max()]
    return float(np.mean(~(in_both[:, None] | steadiest), axis=0).min())
