"""Whether a set of terms explains more of the residuals than chance would."""

import numpy as np
from scipy.special import betainc, chdtrc, ndtri

from whyzero.arrays import Floats
from whyzero.solvers import L2, Glm, solve
from whyzero.solvers.factors import Factors
from whyzero.solvers.losses import Loss

MAX_P_VALUE = 0.005  # of a feature that is kept
MIN_SHARE = 0.05  # of the residuals' variance, that is worth a remark


def _ranks(values: Floats) -> Floats:
    """From ½ up. Equal values share theirs."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[places])


def normal_scores(values: Floats) -> Floats:
    """Ranks, spread like a normal sample, so that skew does not make rare levels stand out."""
    return np.asarray(ndtri(_ranks(values) / len(values)))


def area_under_curve(scores: Floats, labels: Floats, weights: Floats | None = None) -> float:
    """The probability that a row labelled 1 scores over one labelled 0, with a tie as half."""
    weights = np.ones(len(labels)) if weights is None else weights
    places = np.unique(scores, return_inverse=True)[1]
    ones, zeros = np.bincount(places, weights * labels), np.bincount(places, weights * (1 - labels))
    return float(ones @ (zeros.cumsum() - zeros / 2) / (ones.sum() * zeros.sum()))


def effective_rows(weights: Floats) -> float:
    """Kish's effective sample size."""
    return float(weights.sum() ** 2 / (weights @ weights))


def least_squares(terms: Floats, target: Floats) -> Floats:
    """The slopes, with a free intercept."""
    centred = terms - terms.mean(axis=0), target - target.mean()
    return np.asarray(np.linalg.lstsq(*centred, rcond=1e-10)[0])


def explained(terms: Floats, values: Floats) -> tuple[float, int]:
    """The share of their variance that least squares on the terms explains, and the terms' rank."""
    terms, values = terms - terms.mean(axis=0), values - values.mean()
    slopes, _, rank, _ = np.linalg.lstsq(terms.T @ terms, values @ terms, rcond=1e-10)
    return (
        min(float(values @ terms @ slopes / (values @ values)), 1.0) if values.any() else 0.0
    ), int(rank)


def f_test(share: float, rank: int, rows: int) -> float:
    """The probability that so many unrelated terms explain at least this share."""
    return (
        float(betainc((rows - 1 - rank) / 2, rank / 2, 1 - share)) if 0 < rank < rows - 1 else 1.0
    )


def _deviance(loss: Loss, columns: Floats, y: Floats) -> float:
    """The least that a fit on these columns has, or very nearly."""
    rows, size = len(y), len(columns)
    glm = Glm(loss, columns, y, np.full(rows, 1 / rows), np.zeros(rows), Factors.plain(size))
    return 2 * rows * glm.value(glm.predictors(solve(glm, L2, alpha=1e-4 / rows).weights))


def likelihood_ratio_test(loss: Loss, terms: Floats, leading: int, eta: Floats, y: Floats) -> float:
    """Its p-value, beside the others' linear predictor at whatever scale suits it best.

    An F test would be fooled where a few rows hold nearly all of the residuals.
    """
    others = np.array([np.ones(len(y)), (eta - np.median(eta)) / (np.ptp(eta) or 1)])
    without = _deviance(loss, others, y)

    def p_value(own: Floats) -> float:
        gain = without - _deviance(loss, np.vstack([others, own.T]), y)
        return float(chdtrc(max(explained(own, y)[1], 1), max(gain, 0)))

    if terms.shape[1] == 1:
        return p_value(terms)
    return 2 * min(terms.shape[1] * p_value(terms[:, [leading]]), p_value(terms))


def p_value_of_feature(terms: Floats, residuals: Floats) -> float:
    """A category may matter through one level or through many, so both are tried, and paid for."""
    if terms.shape[1] == 1:
        return f_test(*explained(terms, residuals), len(residuals))
    scores = normal_scores(residuals)
    best = max(explained(term[:, None], scores)[0] for term in terms.T)
    by_one = terms.shape[1] * f_test(best, 1, len(scores))
    return 2 * min(by_one, f_test(*explained(terms, scores), len(scores)))
