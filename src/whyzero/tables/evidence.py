"""Whether a set of terms explains more of what is left over than chance would."""

import numpy as np
from scipy.special import betainc, chdtrc, ndtri

from whyzero.arrays import Floats
from whyzero.solvers import L2, Logistic, solve
from whyzero.solvers.logistic.loss import row_losses


def _ranks(values: Floats) -> Floats:
    """From ½ up. Equal values share theirs."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[places])


def normal_scores(values: Floats) -> Floats:
    """Ranks, spread like a normal sample, so that skew does not make rare levels stand out."""
    return np.asarray(ndtri(_ranks(values) / len(values)))


def area_under_curve(scores: Floats, labels: Floats) -> float:
    """The chance that a row labelled 1 scores over one labelled 0, with a tie as half."""
    ones = labels.sum()
    return float((_ranks(scores) @ labels - ones**2 / 2) / (ones * (len(labels) - ones)))


def explained(terms: Floats, values: Floats) -> tuple[float, int]:
    """The share of their variance that least squares on the terms explains, and the terms' rank."""
    terms, values = terms - terms.mean(axis=0), values - values.mean()
    slopes, _, rank, _ = np.linalg.lstsq(terms.T @ terms, values @ terms, rcond=1e-10)
    return (
        min(float(values @ terms @ slopes / (values @ values)), 1.0) if values.any() else 0.0
    ), int(rank)


def chance_of(share: float, rank: int, rows: int) -> float:
    """That so many unrelated terms explain at least this share: the F test."""
    return (
        float(betainc((rows - 1 - rank) / 2, rank / 2, 1 - share)) if 0 < rank < rows - 1 else 1.0
    )


def _deviance(signed: Floats) -> float:
    """The least that a logistic fit on these rows of `Logistic.columns` has, or very nearly."""
    loss = Logistic.of_columns(signed, np.zeros(len(signed), np.bool_))
    return 2 * float(row_losses(solve(loss, L2, alpha=1e-4 / loss.rows).weights @ signed).sum())


def chance_of_labels(terms: Floats, leading: int, scores: Floats, labels: Floats) -> float:
    """The likelihood ratio test, beside the others' scores at whatever scale suits them best.

    An F test would be fooled where a few rows hold nearly all that is left over.
    """
    signs = 2 * labels - 1
    others = np.array([signs, signs * (scores - np.median(scores)) / (np.ptp(scores) or 1)])
    without = _deviance(others)

    def chance(own: Floats) -> float:
        gain = without - _deviance(np.vstack([others, own.T * signs]))
        return float(chdtrc(max(explained(own, labels)[1], 1), max(gain, 0)))

    if terms.shape[1] == 1:
        return chance(terms)
    return 2 * min(terms.shape[1] * chance(terms[:, [leading]]), chance(terms))


def chance_of_column(terms: Floats, left_over: Floats) -> float:
    """A category may matter through one level or through many, so both are tried, and paid for."""
    if terms.shape[1] == 1:
        return chance_of(*explained(terms, left_over), len(left_over))
    scores = normal_scores(left_over)
    best = max(explained(term[:, None], scores)[0] for term in terms.T)
    by_one = terms.shape[1] * chance_of(best, 1, len(scores))
    return 2 * min(by_one, chance_of(*explained(terms, scores), len(scores)))
