"""The relaxed fit: γ times the penalised one, plus 1 − γ times an unpenalised one on its support.

It undoes the shrinkage that comes with selection (Hastie, Tibshirani and Tibshirani, 2020).
"""

from functools import cache

import numpy as np

from whyzero.arrays import Floats
from whyzero.models.curves import Curve
from whyzero.models.fit import Fit, Fitted
from whyzero.models.sample import Sample
from whyzero.models.validation import Repeats, validate
from whyzero.models.workers import ALONE
from whyzero.solvers.penalty import Blend

GAMMAS = (1.0, 0.75, 0.5, 0.25, 0.0)  # Of equally good ones, the first is taken.


def blends(fit: Fit, penalty: Blend, alphas: Floats) -> dict[float, Fitted]:
    """By γ."""

    @cache
    def refitted(support: tuple[int, ...]) -> Fitted:
        return fit.refitted(np.array(support, np.int64))

    shrunk = fit.at(penalty, alphas)
    supports = shrunk.used & ~fit.factors.is_free
    free = Fitted.stacked(*(refitted(tuple(np.flatnonzero(row).tolist())) for row in supports))
    return {
        gamma: Fitted(*(gamma * a + (1 - gamma) * b for a, b in zip(shrunk, free, strict=True)))
        for gamma in GAMMAS
    }


def relaxed_curves(
    sample: Sample, repeats: Repeats, penalty: Blend, alphas: Floats
) -> dict[float, Curve]:
    def errors_of(fit: Fit, tested: Sample) -> Floats:
        return fit.errors(Fitted.stacked(*blends(fit, penalty, alphas).values()), tested)

    found = validate(sample, repeats, errors_of, ALONE)
    means, spreads = (each.reshape(len(GAMMAS), -1) for each in found)
    return {gamma: Curve(alphas, means[i], spreads[i]) for i, gamma in enumerate(GAMMAS)}
