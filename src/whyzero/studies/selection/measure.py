"""Which true and false features the lasso uses. Each trial has a tally entry of its own."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Arrays, Flags, Floats
from whyzero.models.fitting import fit_all
from whyzero.models.problem import Problem
from whyzero.pipeline.tally import Tally
from whyzero.solvers import L1
from whyzero.studies.selection.sample import NoisySource


def discoveries(used: Flags, truth: Floats) -> list[Floats]:
    return [(used & (truth != 0)).sum(axis=1), (used & (truth == 0)).sum(axis=1)]


@dataclass(frozen=True)
class AlongThePath:
    alphas: tuple[float, ...]

    def __call__(self, source: NoisySource, drawn: Arrays) -> Tally:
        """True features, false ones and the squared error; at each alpha, and last at the best."""
        from whyzero.studies.selection.theory import (  # SciPy would slow planning.
            Setting,
            best_alpha,
        )

        alphas, tally = np.array([*self.alphas, best_alpha(Setting.of(source))]), {}
        for number, matrix, target, truth in zip(*drawn, strict=True):
            fit = fit_all(Problem(matrix, target, standardize=False, fit_intercept=False))
            coef = fit.in_own_units(fit.at(L1, alphas)).coef
            errors = ((coef - truth) ** 2).mean(axis=1)
            tally[f"{number:.0f}"] = np.array([*discoveries(coef != 0, truth), errors])
        return tally
