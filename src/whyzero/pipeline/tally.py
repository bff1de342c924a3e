"""Counts that merge exactly, and their 95% intervals."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyzero.arrays import Floats, Ints

# Whole numbers add up to the same total in any order, so shards never change a result. An entry
# that only one trial writes may hold any numbers.
Tally = dict[str, NDArray[Any]]

MAX_P_VALUE = 1e-5  # With 100 scenarios, one run in 500 has so long a miss.
Z95 = NormalDist().inv_cdf(0.975)
BINS_PER_DECADE = 10
LOWEST_DECADE, HIGHEST_DECADE = -12, 6
LOG_BINS = BINS_PER_DECADE * (HIGHEST_DECADE - LOWEST_DECADE)


def merge(tallies: Iterable[Tally]) -> Tally:
    total: Tally = {}
    for tally in tallies:
        for name, counts in tally.items():
            total[name] = total.get(name, 0) + np.asarray(counts)
    return total


def log_histogram(values: Floats) -> Ints:
    """Count the positive values by tenth of a decade. The end bins take all that lie beyond."""
    positive = values.compress(values.ravel() > 0)
    bins = np.log10(positive.clip(10.0**LOWEST_DECADE, 0.99 * 10.0**HIGHEST_DECADE))
    bins -= LOWEST_DECADE
    bins *= BINS_PER_DECADE
    return np.bincount(bins.astype(np.int64), minlength=LOG_BINS)


def log_bin_tops() -> Floats:
    return 10 ** (LOWEST_DECADE + np.arange(1, LOG_BINS + 1) / BINS_PER_DECADE)


def wilson(rate: float, trials: float) -> tuple[float, float]:
    pad = Z95**2 / trials
    middle, half = rate + pad / 2, math.sqrt(pad * rate * (1 - rate) + pad**2 / 4)
    low, high = (middle - half) / (1 + pad), (middle + half) / (1 + pad)
    return (low if rate > 0 else 0.0), (high if rate < 1 else 1.0)


def is_significant(count: int, trials: int, probability: float, slack: float = 0.0) -> bool:
    """By the binomial tail beyond the count, at the nearest probability that `slack` allows."""
    from scipy.special import betainc  # Too slow to load for a job that only counts.

    if count < probability * trials:
        count, probability = trials - count, 1 - probability
    p_value = betainc(count, trials - count + 1, min(probability + slack, 1)) if count else 1
    return bool(p_value <= MAX_P_VALUE)


def rate_columns(zeros: int, trials: int) -> dict[str, object]:
    low, high = wilson(zeros / trials, trials)
    return {"trials": trials, "zeros": zeros, "rate": zeros / trials, "low": low, "high": high}


def _t95(trials: int) -> float:
    from scipy.special import stdtrit  # Too slow to load for a job that only counts.

    return float(stdtrit(trials - 1, 0.975))


def mean_and_interval(values: Floats) -> tuple[float, float, float]:
    """Student's, from one value for each trial. One trial gives none."""
    mean, trials = math.fsum(values) / len(values), len(values)
    half = _t95(trials) * values.std(ddof=1) / math.sqrt(trials) if trials > 1 else math.nan
    return mean, mean - half, mean + half


def share_of_totals(parts: Floats, wholes: Floats) -> tuple[float, float, float]:
    """The parts of all trials over their wholes, with an interval as in `mean_share`."""
    trials, total = len(parts), wholes.sum()
    share = parts.sum() / total if total else math.nan
    if trials < 2 or not total:
        return share, math.nan, math.nan
    variance = np.sum((parts - share * wholes) ** 2) * trials / (trials - 1) / total**2
    # No spread between a few trials does not make their coefficients more than independent.
    size = share * (1 - share) / variance if variance > 0 else total
    return share, *wilson(share, size * (Z95 / _t95(trials)) ** 2)


def mean_share(histogram: Ints) -> tuple[float, float, float]:
    """The mean share of zeros and its interval, from the number of trials with 0, 1, … d zeros.

    Coefficients of one trial depend on each other, so the spread is measured between trials. It
    sets the effective sample size of a Wilson interval, which stays honest near 0 and 1.
    """
    trials, shares = int(histogram.sum()), np.linspace(0, 1, len(histogram))
    mean = math.fsum(histogram * shares) / trials
    if np.count_nonzero(histogram) == 1:
        return mean, *wilson(mean, trials)
    variance = math.fsum(histogram * (shares - mean) ** 2) / (trials - 1)
    return mean, *wilson(mean, trials * mean * (1 - mean) / variance)
