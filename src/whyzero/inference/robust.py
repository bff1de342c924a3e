"""A test of some terms that holds under a survey's weights, and for counts of any spread.

Two tests must both pass. The quasi-likelihood F test takes the variance to be as the loss has it,
up to one factor. Wald's test with the sandwich variance HC3 (MacKinnon and White, 1985) needs no
such law, but is fooled by a level of only a few rows. Each covers the other's weakness.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from whyzero.arrays import Floats
from whyzero.inference.evidence import effective_rows
from whyzero.solvers import L2, Glm, solve
from whyzero.solvers.factors import Factors
from whyzero.solvers.losses import Loss

FAINT = 1e-4  # a ridge, in rows, that gives separable targets a fit
MAX_LEVERAGE = 0.99


class Rows(NamedTuple):
    loss: Loss
    y: Floats
    weights: Floats  # which add up to 1
    offset: Floats


def _fit(rows: Rows, columns: Floats) -> tuple[Glm, Floats]:
    """With its coefficients. The first column is the intercept."""
    is_penalised = np.r_[0.0, np.ones(len(columns) - 1)]
    factors = Factors(is_penalised, is_penalised)
    glm = Glm(rows.loss, columns, rows.y, rows.weights, rows.offset, factors)
    scale = rows.weights @ rows.loss.curvature(rows.y, rows.offset)
    return glm, solve(glm, L2, alpha=FAINT * scale / len(rows.y)).weights


def _p_value(rows: Rows, given: Floats, terms: Floats, without: float) -> float:
    """`without` is the loss on the given columns alone."""
    glm, coef = _fit(rows, columns := np.vstack([given, terms]))
    eta, own = glm.predictors(coef), slice(len(given), None)
    gradients, curvatures = glm.row_gradients(eta), glm.row_curvatures(eta) + 1e-300
    rank = int(np.linalg.matrix_rank(columns @ columns.T, hermitian=True))
    tested = rank - int(np.linalg.matrix_rank(given @ given.T, hermitian=True))
    spare = effective_rows(rows.weights) - rank
    if tested < 1 or spare < 1:
        return 1.0
    dispersion = (gradients**2 / curvatures).sum() / (glm.rows - rank)
    dispersion = max(dispersion, 1 / glm.rows if rows.loss.has_classes else 1e-300)
    by_likelihood = 2 * (without - glm.value(eta)) / dispersion

    solved = np.linalg.pinv(columns * curvatures @ columns.T, 1e-10, hermitian=True) @ columns
    leverages = np.minimum(curvatures * (solved * columns).sum(axis=0), MAX_LEVERAGE)
    influences = solved[own] * gradients / (1 - leverages)
    by_wald = coef[own] @ np.linalg.lstsq(influences @ influences.T, coef[own], rcond=1e-10)[0]
    is_exact = glm.value(eta) <= 1e-12 * without  # Then the sandwich holds only rounding.
    statistic = by_likelihood if is_exact else min(by_likelihood, by_wald)
    return float(fdtrc(tested, spare, max(statistic, 0) / tested))


def robust_test(rows: Rows, terms: Floats, leading: int, covariates: Floats) -> float:
    """Its p-value. `rows.offset` is the others' linear predictor; `covariates` may adjust it.

    Terms and covariates have a row each. A category is tried by its leading level and as a whole.
    """
    if rows.loss.is_quadratic:
        residuals = rows.y - rows.offset
        rows = rows._replace(y=residuals / (residuals.std() or 1), offset=0 * residuals)
    varying = covariates[np.ptp(covariates, axis=1) > 0]
    centred = varying - np.median(varying, axis=1, keepdims=True)
    given = np.vstack([np.ones(len(rows.y)), centred / centred.std(axis=1, keepdims=True)])
    glm, coef = _fit(rows, given)
    without = glm.value(glm.predictors(coef))
    if len(terms) == 1:
        return _p_value(rows, given, terms, without)
    by_one = len(terms) * _p_value(rows, given, terms[[leading]], without)
    return 2 * min(by_one, _p_value(rows, given, terms, without))
