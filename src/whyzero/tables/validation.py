"""Choose alpha, measure the error on unseen rows, and count zeros in half-samples."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers import L1, L2, ElasticNet
from whyzero.solvers.penalty import Blend
from whyzero.tables.curves import GRID_POINTS, Curve, further_alphas, is_still_falling, joined
from whyzero.tables.design import Design
from whyzero.tables.evidence import area_under_curve
from whyzero.tables.fitting import NEXT_TO_NO_PENALTY, Fit, Fitted, fit_on
from whyzero.tables.moments import Sample
from whyzero.tables.request import OUTER_FOLDS, Method
from whyzero.tables.resampling import Split, count_groups, folds, halves, repeats_needed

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


def validate(
    sample: Sample,
    repeats: Sequence[Sequence[Split]],
    grids: Mapping[Blend, Floats],
    workers: Workers,
) -> dict[Blend, Curve]:
    """All grids have one length."""

    def fold_errors(split: Split) -> Floats:
        """The last is the fold's scale: of a series, the error of the plain mean."""
        training, testing = sample.split(*split)
        fit = fit_on(training)
        found = [fit.errors_at(penalty, alphas, testing) for penalty, alphas in grids.items()]
        is_series = sample.design.times is not None
        return np.concatenate([*found, fit.errors(fit.plain(), testing) if is_series else [1.0]])

    all_errors = iter(
        workers.each(fold_errors, (split for each in repeats for split in each), sample)
    )

    def errors_of(repeat: Sequence[Split]) -> Floats:
        found = np.array([next(all_errors) for _ in repeat])
        errors, plain = found[:, :-1], found[:, -1:]
        # Stretches of time may differ so much in size that this would swamp the standard error.
        if plain.all():
            errors = errors * plain.mean() / plain
        return errors.reshape(len(repeat), len(grids), -1)

    errors = [*map(errors_of, repeats)]
    means = np.mean([each.mean(axis=0) for each in errors], axis=0)
    spreads = np.mean([each.std(axis=0, ddof=1) / np.sqrt(len(each)) for each in errors], axis=0)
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

    def held_out(self, whole: Sample, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Of L1, L2, no penalty and the mean in each outer fold, with alpha chosen without it.

        The errors, and for a yes/no target the areas under the ROC curve.
        """
        design, errors, areas = whole.design, [], []
        # Separable classes have no optimum without a penalty.
        weakest = NEXT_TO_NO_PENALTY if design.is_logistic else 0.0
        for split in folds(design, whole.rows, OUTER_FOLDS, rng):
            training, testing = whole.split(*split)
            is_fixed = self.method.alpha is not None
            if not is_fixed and count_groups(design, training.rows) < 2:
                continue
            fit = fit_on(training)
            curves = {} if is_fixed else self.curves(fit, (self.sparse, L2), rng)
            sparse = fit.at(self.sparse, np.array([self.alpha(curves, self.sparse)]))
            ridge = fit.at(L2, np.array([self.alpha(curves, L2), weakest]))
            found = Fitted(*map(np.concatenate, zip(sparse, ridge, fit.plain(), strict=True)))
            errors.append(fit.errors(found, testing))
            if design.is_logistic and np.ptp(labels := design.target[testing.rows]):
                areas.append(
                    [area_under_curve(each, labels) for each in fit.scores(found, testing.rows)]
                )
        return np.array(errors), np.array(areas)

    def half_sample_weights(self, whole: Sample, alpha: float, rng: np.random.Generator) -> Floats:
        """The L1 weights in each half of many random splits. A split's halves are neighbours."""

        def of_both(split: Split) -> Floats:
            fits = map(fit_on, whole.split(*split))
            return np.vstack([fit.at(self.sparse, np.array([alpha])).weights for fit in fits])

        return np.vstack(
            self.workers.each(of_both, halves(whole.design, HALF_SAMPLES // 2, rng), whole)
        )
