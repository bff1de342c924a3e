"""Choose alpha, measure the error on unseen rows, and count zeros in half-samples."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers import L1, ElasticNet
from whyzero.solvers.penalty import Blend
from whyzero.tables.curves import GRID_POINTS, Curve, further_alphas, is_still_falling, joined
from whyzero.tables.design import Design
from whyzero.tables.fitting import NEXT_TO_NO_PENALTY, Fit, fit_on
from whyzero.tables.moments import Sample
from whyzero.tables.request import OUTER_FOLDS, Method
from whyzero.tables.resampling import (
    Fold,
    Split,
    folds,
    halves,
    has_groups,
    over_the_fold,
    repeats_needed,
)

HALF_SAMPLES = 100
L1_DEPTH = 1e-4  # the last alpha of the first grid, as a share of its first
MOST_EXTENSIONS = 4
NEARLY_SEPARATED = 0.1  # a deviance, as a share of that with no features
MOST_COPIED_BYTES, LEAST_THREADED_CELLS = 500_000_000, 50_000


class Workers(NamedTuple):
    cores: int = 1
    on_each: Callable[[], object] = lambda: None  # called as each split is done

    def each(
        self, work: Callable[[Split], Floats], splits: Iterable[Split], of: Sample
    ) -> list[Floats]:
        """A fit copies its rows, unless it has their moments. A small table gains nothing."""
        matrix, waiting, done = of.design.matrix, iter(splits), []
        room = self.cores if of.extension else MOST_COPIED_BYTES // (2 * matrix.nbytes)
        threads = min(self.cores, room) if matrix.size >= LEAST_THREADED_CELLS else 1
        with ThreadPoolExecutor(max(threads, 1)) as pool:
            while batch := [*islice(waiting, 25)]:  # The rows of all splits would fill the memory.
                for result in (pool.map if threads > 1 else map)(work, batch):
                    done.append(result)
                    self.on_each()
        return done


def alpha_grid(fit: Fit, penalty: Blend) -> Floats:
    """Falling alphas. L2's start so far above H's eigenvalues that next to nothing is fitted."""
    if penalty.l1_ratio == 0:
        return np.geomspace(100 * fit.loss.dimension, NEXT_TO_NO_PENALTY, GRID_POINTS)
    largest = np.abs(fit.first_pull).max() / penalty.l1_ratio
    return np.asarray(largest * np.geomspace(1, L1_DEPTH, GRID_POINTS))


def _standard_errors(errors: Floats) -> Floats:
    """Of the mean over the folds, which lie along the first axis."""
    with np.errstate(invalid="ignore"):
        spreads = errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
    return np.where(np.isinf(errors).any(axis=0), np.inf, spreads)


def validate(
    sample: Sample,
    repeats: Sequence[Sequence[Fold]],
    grids: Mapping[Blend, Floats],
    workers: Workers,
) -> dict[Blend, Curve]:
    """All grids have one length.

    Stretches of time may differ so much in size that this would swamp the standard error. So the
    errors of a series are shares of each stretch's error with no features.
    """

    def split_errors(split: Split) -> Floats:
        """The last is what the others are divided by."""
        training, testing = sample.split(*split)
        fit = fit_on(training)
        found = [fit.errors_at(penalty, alphas, testing) for penalty, alphas in grids.items()]
        is_series = sample.design.times is not None
        return np.concatenate([*found, fit.errors(fit.plain(), testing) if is_series else [1.0]])

    every_split = (split for repeat in repeats for fold in repeat for split in fold)
    all_errors = iter(workers.each(split_errors, every_split, sample))

    def errors_of(repeat: Sequence[Fold]) -> Floats:
        found = np.array([over_the_fold([next(all_errors) for _ in f], f) for f in repeat])
        errors, plain = found[:, :-1], found[:, -1:]
        errors = errors / (plain if plain.all() else plain.mean() or 1)
        return np.asarray(errors.reshape(len(repeat), len(grids), -1))

    errors = [*map(errors_of, repeats)]
    means = np.mean([each.mean(axis=0) for each in errors], axis=0)
    spreads = np.mean([*map(_standard_errors, errors)], axis=0)
    return {
        penalty: Curve(alphas, means[i], spreads[i])
        for i, (penalty, alphas) in enumerate(grids.items())
    }


def _separates(fit: Fit, curve: Curve) -> bool:
    """Once the classes are apart, the deviance falls for ever as the weights grow."""
    return fit.design.is_logistic and bool(curve.errors[-1] < NEARLY_SEPARATED * curve.errors[0])


@dataclass(frozen=True)
class Validation:
    method: Method
    workers: Workers

    @property
    def sparse(self) -> Blend:
        """The penalty that results call L1."""
        return L1 if self.method.l1_ratio == 1 else ElasticNet(self.method.l1_ratio)

    def count_splits(self, design: Design) -> int:
        """Of a whole analysis, unless a grid has to go on."""
        inner = self.method.folds * repeats_needed(design, self.method.repeats)
        return inner * (1 + OUTER_FOLDS * (self.method.alpha is None)) + HALF_SAMPLES // 2

    def curves(
        self, fit: Fit, penalties: Sequence[Blend], rng: np.random.Generator
    ) -> dict[Blend, Curve]:
        sample, method = fit.sample, self.method
        repeats = [
            folds(fit.design, sample.rows, method.folds, rng)
            for _ in range(repeats_needed(fit.design, method.repeats))
        ]
        curves = validate(sample, repeats, {p: alpha_grid(fit, p) for p in penalties}, self.workers)
        for _ in range(MOST_EXTENSIONS):
            further = {
                p: further_alphas(each)
                for p, each in curves.items()
                if is_still_falling(each) and not _separates(fit, each)
            }
            if not further:
                break
            for penalty, rest in validate(sample, repeats, further, self.workers).items():
                curves[penalty] = joined(curves[penalty], rest)
        return curves

    def alpha(self, curves: Mapping[Blend, Curve], penalty: Blend) -> float:
        if self.method.alpha is not None:
            return self.method.alpha
        return curves[penalty].minimum if self.method.chooses_minimum else curves[penalty].chosen

    def half_sample_weights(self, whole: Sample, alpha: float, rng: np.random.Generator) -> Floats:
        """The L1 weights in each half of many random splits. A split's halves are neighbours."""
        design = whole.design
        # Alpha is in the target's units, and some groups may be far larger in those than others.
        follows_the_target = has_groups(design) and not design.is_logistic
        deviation = design.target.std() or 1.0

        def of_half(half: Sample) -> Floats:
            fit = fit_on(half)
            share = fit.deviation / deviation if follows_the_target else 1.0
            return fit.at_or_near(self.sparse, share * alpha).weights

        def of_both(split: Split) -> Floats:
            return np.vstack([*map(of_half, whole.split(*split))])

        return np.vstack(
            self.workers.each(of_both, halves(whole.design, HALF_SAMPLES // 2, rng), whole)
        )
