"""The one place that chooses how a loss is fitted."""

import numpy as np

from whyzero.arrays import Floats
from whyzero.models.fit import Fit
from whyzero.models.glm_fit import GlmFit
from whyzero.models.problem import Problem, has_few_terms
from whyzero.models.sample import Sample
from whyzero.models.squared_fit import SquaredFit
from whyzero.solvers import L1, L2, ElasticNet
from whyzero.solvers.penalty import Blend

MIN_SPARSE_CELLS, MAX_DENSITY = 2_000_000, 0.05


def is_quicker_sparse(X: Floats) -> bool:
    """As where categories have hundreds of levels. The fits are the same either way."""
    is_large = X.size >= MIN_SPARSE_CELLS and has_few_terms(*X.shape)
    return bool(is_large and np.count_nonzero(X) <= MAX_DENSITY * X.size)


def fit_on(sample: Sample) -> Fit:
    return SquaredFit(sample) if sample.problem.has_products else GlmFit(sample)


def fit_all(problem: Problem) -> Fit:
    return fit_on(Sample.whole(problem))


def penalty_of(l1_ratio: float) -> Blend:
    """L1 and L2 have quicker methods than the elastic net at its ends."""
    return L1 if l1_ratio == 1 else L2 if l1_ratio == 0 else ElasticNet(l1_ratio)
