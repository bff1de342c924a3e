"""The values that a scenario's parameters can take."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats

Kind = Literal["constant", "uniform", "loguniform", "normal", "laplace"]
SYMBOLS = {"uniform": "U", "loguniform": "log-uniform", "normal": "normal", "laplace": "Laplace"}
TAIL = 1e-12  # of a distribution with no ends, left out on each side


@dataclass(frozen=True)
class Distribution:
    """`first` and `second` are the two ends, or the mean and the deviation or Laplace scale."""

    kind: Kind
    first: float
    second: float

    @property
    def is_constant(self) -> bool:
        return self.kind == "constant"

    @property
    def has_ends(self) -> bool:
        return self.kind not in ("normal", "laplace")

    def fill(self, rng: np.random.Generator, out: Floats) -> None:
        if self.is_constant:
            out.fill(self.first)
            return
        start, scale = self.first, self.second
        if self.kind == "normal":
            rng.standard_normal(out=out)
        elif self.kind == "laplace":
            out[:] = rng.laplace(size=len(out))
        else:
            rng.random(out=out)
            ends = (self.first, self.second)
            start, end = np.log(ends) if self.kind == "loguniform" else ends
            scale = end - start
        out *= scale
        out += start
        if self.kind == "loguniform":
            np.exp(out, out=out)

    @np.errstate(over="ignore")  # Infinitely far out, the answer is 0 or 1.
    def cdf(self, x: ArrayLike) -> Floats:
        at, first, second = np.asarray(x, dtype=np.float64), self.first, self.second
        if self.is_constant:
            return (at >= first).astype(np.float64)
        if self.kind == "normal":
            from scipy.special import ndtr  # Slow to import, and seldom needed.

            return np.asarray(ndtr((at - first) / second))
        if self.kind == "laplace":
            tail = np.exp(-np.abs(at - first) / second) / 2
            return np.where(at < first, tail, 1 - tail)
        if self.kind == "uniform":
            return np.asarray((at.clip(first, second) - first) / (second - first))
        return np.asarray(np.log(at.clip(first, second) / first) / np.log(second / first))

    def between(self, low: ArrayLike, high: ArrayLike) -> Floats:
        """The probability of a value from `low` to `high`, both included."""
        below = np.nextafter(low, -np.inf) if self.is_constant else low
        return np.maximum(self.cdf(high) - self.cdf(below), 0)

    def quantile(self, share: ArrayLike) -> Floats:
        at, first, second = np.asarray(share, dtype=np.float64), self.first, self.second
        if not self.has_ends:
            at = at.clip(TAIL, 1 - TAIL)
        if self.kind == "normal":
            from scipy.special import ndtri

            return np.asarray(first + second * ndtri(at))
        if self.kind == "laplace":
            return np.asarray(
                first - second * np.sign(at - 0.5) * np.log(2 * np.minimum(at, 1 - at))
            )
        if self.kind == "loguniform":
            return np.asarray(first * (second / first) ** at)
        return first + (second - first) * at

    def __str__(self) -> str:
        first, second = (re.sub("^-", "−", f"{value:g}") for value in (self.first, self.second))
        return first if self.is_constant else f"{SYMBOLS[self.kind]}({first}, {second})"


def constant(value: float) -> Distribution:
    return Distribution("constant", float(value), float(value))


def uniform(low: float, high: float) -> Distribution:
    return Distribution("uniform", float(low), float(high))
