"""Choose alpha, measure the error on unseen rows, and count zeros in half-samples."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers import COMPARED, L1, L2, Penalty
from whyzero.tables.design import Design
from whyzero.tables.fitting import Fit
from whyzero.tables.request import OUTER_FOLDS
from whyzero.tables.resampling import Split, folds, halves, repeated_folds

HALF_SAMPLES = 100
GRID_POINTS = 101
L1_DEPTH = 1e-4  # the last alpha of the first grid, as a share of its first
# A curve whose lowest point is its last goes on, unless its last tenth fell by under this share of
# a standard error. Each further grid is as dense as the first, and half as long.
LEVELLED_OFF, MOST_EXTENSIONS = 0.01, 4
MOST_COPIED_BYTES, LEAST_THREADED_CELLS = 500_000_000, 50_000

Item = TypeVar("Item")


def side_by_side(
    fit: Callable[[Item], Floats], items: Sequence[Item], matrix: Floats, cores: int
) -> list[Floats]:
    """Each fit copies its rows, so a large table gets fewer threads. A small one gains nothing."""
    threads = min(cores, MOST_COPIED_BYTES // matrix.nbytes)
    if threads < 2 or matrix.size < LEAST_THREADED_CELLS:
        return [*map(fit, items)]
    with ThreadPoolExecutor(threads) as pool:
        return [*pool.map(fit, items)]


def alpha_grids(fit: Fit) -> dict[Penalty, Floats]:
    """Falling alphas. L2's start so far above H's eigenvalues that next to nothing is fitted."""
    return {
        L1: fit.largest_alpha * np.geomspace(1, L1_DEPTH, GRID_POINTS),
        L2: np.geomspace(100 * fit.loss.dimension, 1e-5, GRID_POINTS),
    }


@dataclass(frozen=True)
class Curve:
    alphas: Floats
    errors: Floats
    standard_errors: Floats

    @property
    def at_minimum(self) -> int:
        return int(self.errors.argmin())

    @property
    def chosen(self) -> float:
        """The largest alpha whose error is within one standard error of the minimum."""
        limit = self.errors[self.at_minimum] + self.standard_errors[self.at_minimum]
        return float(self.alphas[np.argmax(self.errors <= limit)])

    @property
    def is_still_falling(self) -> bool:
        fall = self.errors[-1 - GRID_POINTS // 10] - self.errors[-1]
        return (
            self.at_minimum == len(self.errors) - 1
            and fall > LEVELLED_OFF * self.standard_errors[-1]
        )

    def further_alphas(self) -> Floats:
        steps = np.arange(1, GRID_POINTS // 2 + 1)
        return np.asarray(self.alphas[-1] * (self.alphas[-1] / self.alphas[-2]) ** steps)

    def followed_by(self, rest: "Curve") -> "Curve":
        return Curve(
            *(
                np.r_[mine, theirs]
                for mine, theirs in zip(vars(self).values(), vars(rest).values(), strict=True)
            )
        )


def cross_validate(
    design: Design,
    repeats: Sequence[Sequence[Split]],
    grids: Mapping[Penalty, Floats],
    cores: int = 1,
) -> dict[Penalty, Curve]:
    """All grids have one length."""

    def fold_errors(split: Split) -> Floats:
        """The last is that of the plain mean."""
        training, testing = split
        fit = Fit(design, training)
        weights = [fit.weights(penalty, alphas) for penalty, alphas in grids.items()]
        return fit.errors(np.vstack([*weights, np.zeros(fit.loss.dimension)]), testing)

    def errors_of(repeat: Sequence[Split]) -> Floats:
        found = np.array(side_by_side(fold_errors, repeat, design.matrix, cores))
        errors, plain = found[:, :-1], found[:, -1:]
        # Stretches of time may differ so much in size that this would swamp the standard error.
        if design.times is not None and plain.all():
            errors = errors * plain.mean() / plain
        return errors.reshape(len(repeat), len(grids), -1)

    errors = [*map(errors_of, repeats)]
    means = np.mean([each.mean(axis=0) for each in errors], axis=0)
    spreads = np.mean([each.std(axis=0, ddof=1) / np.sqrt(len(each)) for each in errors], axis=0)
    return {
        penalty: Curve(alphas, means[i], spreads[i])
        for i, (penalty, alphas) in enumerate(grids.items())
    }


@dataclass(frozen=True)
class Method:
    folds: int
    repeats: int
    alpha: float | None  # fixed for both penalties, or None to validate
    cores: int = 1

    def curves(
        self, design: Design, fit: Fit, rows: Ints, rng: np.random.Generator
    ) -> dict[Penalty, Curve]:
        repeats = repeated_folds(design, rows, self.folds, self.repeats, rng)
        curves = cross_validate(design, repeats, alpha_grids(fit), self.cores)
        for _ in range(MOST_EXTENSIONS):
            further = {
                p: curve.further_alphas() for p, curve in curves.items() if curve.is_still_falling
            }
            if not further:
                break
            for penalty, rest in cross_validate(design, repeats, further, self.cores).items():
                curves[penalty] = curves[penalty].followed_by(rest)
        return curves

    def alphas(self, curves: Mapping[Penalty, Curve]) -> dict[Penalty, float]:
        return {p: curves[p].chosen if self.alpha is None else self.alpha for p in COMPARED}


def held_out_errors(design: Design, method: Method, rng: np.random.Generator) -> Floats:
    """Of L1, L2, least squares and the mean in each outer fold, with alpha chosen without it."""
    errors = []
    for training, testing in folds(design, np.arange(len(design.target)), OUTER_FOLDS, rng):
        fit = Fit(design, training)
        can_validate = method.alpha is None and len(np.unique(design.groups[training])) > 1
        if can_validate or method.alpha is not None:
            alphas = method.alphas(
                method.curves(design, fit, training, rng) if can_validate else {}
            )
            l1, l2 = (
                fit.weights(L1, np.array([alphas[L1]])),
                fit.weights(L2, np.array([alphas[L2], 0])),
            )
            errors.append(fit.errors(np.vstack([l1, l2, 0 * l1]), testing))
    return np.array(errors)


def half_sample_weights(design: Design, alpha: float, rng: np.random.Generator) -> Floats:
    """The L1 weights in each half of many random splits. A split's halves are neighbours."""
    return np.vstack(
        [
            Fit(design, half).weights(L1, np.array([alpha]))
            for half in halves(design, HALF_SAMPLES // 2, rng)
        ]
    )
