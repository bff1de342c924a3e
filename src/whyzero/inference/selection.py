"""From a problem to its verdicts: validate, choose alpha, fit the halves and judge."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from whyzero.arrays import Floats
from whyzero.inference.features import Feature
from whyzero.inference.stability import half_sample_coef
from whyzero.inference.verdicts import Dependence, Judge, Verdict
from whyzero.models.fitting import fit_all
from whyzero.models.problem import Problem
from whyzero.models.validation import Tuning
from whyzero.models.workers import ALONE, Workers
from whyzero.pipeline.seeding import stream
from whyzero.solvers.penalty import Blend

INDEPENDENT = Dependence()


class Selection:
    """The verdicts are those of `tuning.sparse`. Any penalties `beside` it are only fitted."""

    def __init__(
        self,
        problem: Problem,
        tuning: Tuning,
        seed: int,
        workers: Workers = ALONE,
        beside: Sequence[Blend] = (),
    ) -> None:
        self.tuning, self.seed, self.workers = tuning, seed, workers
        self.fit, penalties = fit_all(problem), (tuning.sparse, *beside)
        self.curves = tuning.curves(self.fit, penalties, stream(seed, "folds"), workers)
        self.alphas = {penalty: tuning.choose(self.curves, penalty) for penalty in penalties}
        self.fitted = {p: self.fit.at(p, np.array([alpha])) for p, alpha in self.alphas.items()}

    @cached_property
    def halves(self) -> Floats:
        sparse, rng = self.tuning.sparse, stream(self.seed, "halves")
        return half_sample_coef(self.fit, sparse, self.alphas[sparse], rng, self.workers)

    def verdicts(
        self, features: Sequence[Feature], dependence: Dependence = INDEPENDENT
    ) -> dict[str, Verdict]:
        sparse = self.tuning.sparse
        kink = self.alphas[sparse] * sparse.l1_ratio
        return Judge(
            self.fit, self.fitted[sparse], kink, self.halves, features, dependence
        ).verdicts()
