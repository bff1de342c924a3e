"""The one place that chooses how a loss is fitted."""

from whyzero.models.fit import Fit
from whyzero.models.glm_fit import GlmFit
from whyzero.models.problem import Problem
from whyzero.models.sample import Sample
from whyzero.models.squared_fit import SquaredFit
from whyzero.solvers import L1, L2, ElasticNet
from whyzero.solvers.glm.columns import is_sparse
from whyzero.solvers.penalty import Blend

MAX_GRAM_TERMS = 2000  # of a sparse X, whose terms' products are then held as a dense matrix


def fit_on(sample: Sample) -> Fit:
    problem = sample.problem
    size, most = problem.X.shape[1], min(len(sample.rows), MAX_GRAM_TERMS)
    has_products = not is_sparse(problem.X) or size <= most
    return SquaredFit(sample) if problem.loss.is_quadratic and has_products else GlmFit(sample)


def fit_all(problem: Problem) -> Fit:
    return fit_on(Sample.whole(problem))


def penalty_of(l1_ratio: float) -> Blend:
    """L1 and L2 have quicker methods than the elastic net at its ends."""
    return L1 if l1_ratio == 1 else L2 if l1_ratio == 0 else ElasticNet(l1_ratio)
