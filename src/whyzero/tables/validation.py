"""Resampling a table's rows: to choose alpha, to measure error, and to count zeros."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers import COMPARED, L1, L2, Penalty
from whyzero.tables.design import Design
from whyzero.tables.fitting import Fit
from whyzero.tables.request import OUTER_FOLDS

HALF_SAMPLES = 100
GRID_POINTS = 101
L1_DEPTH = 1e-4  # the last alpha, as a share of the first
MOST_COPIED_BYTES, LEAST_THREADED_CELLS = 500_000_000, 50_000

Item = TypeVar("Item")
Split = tuple[Ints, Ints]  # the rows to fit and the rows to test


def splits(rows: Ints, groups: Ints, count: int, rng: np.random.Generator) -> list[Split]:
    """Deal whole groups into `count` folds, in random order."""
    members = np.unique(groups[rows], return_inverse=True)[1]
    folds = (rng.permutation(members.max() + 1) % count)[members]
    return [(rows[folds != fold], rows[folds == fold]) for fold in range(count)]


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


def cross_validate(
    matrix: Floats,
    target: Floats,
    repeats: Iterator[Sequence[Split]],
    grids: Mapping[Penalty, Floats],
    cores: int = 1,
) -> dict[Penalty, Curve]:
    def fold_errors(split: Split) -> Floats:
        training, testing = split
        fit = Fit(matrix, target, training)
        weights = np.vstack([fit.weights(penalty, alphas) for penalty, alphas in grids.items()])
        return fit.errors(weights, testing).reshape(len(grids), -1)

    errors = np.array([side_by_side(fold_errors, repeat, matrix, cores) for repeat in repeats])
    means, spreads = (
        errors.mean(axis=(0, 1)),
        errors.std(axis=1, ddof=1).mean(axis=0) / np.sqrt(errors.shape[1]),
    )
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
        repeats = (splits(rows, design.groups, self.folds, rng) for _ in range(self.repeats))
        return cross_validate(design.matrix, design.target, repeats, alpha_grids(fit), self.cores)

    def alphas(self, curves: Mapping[Penalty, Curve]) -> dict[Penalty, float]:
        return {p: curves[p].chosen if self.alpha is None else self.alpha for p in COMPARED}


def held_out_errors(design: Design, method: Method, rng: np.random.Generator) -> Floats:
    """Of L1, L2, least squares and the mean in each outer fold, with alpha chosen without it."""
    errors = []
    for training, testing in splits(np.arange(len(design.target)), design.groups, OUTER_FOLDS, rng):
        fit = Fit(design.matrix, design.target, training)
        alphas = method.alphas(
            method.curves(design, fit, training, rng) if method.alpha is None else {}
        )
        l1, l2 = (
            fit.weights(L1, np.array([alphas[L1]])),
            fit.weights(L2, np.array([alphas[L2], 0])),
        )
        errors.append(fit.errors(np.vstack([l1, l2, 0 * l1]), testing))
    return np.array(errors)


def half_sample_weights(design: Design, alpha: float, rng: np.random.Generator) -> Floats:
    """The L1 weights in each half of HALF_SAMPLES / 2 random halvings."""
    rows = np.arange(len(design.target))
    halves = (
        half for _ in range(HALF_SAMPLES // 2) for half, _ in splits(rows, design.groups, 2, rng)
    )
    return np.vstack(
        [Fit(design.matrix, design.target, half).weights(L1, np.array([alpha])) for half in halves]
    )
