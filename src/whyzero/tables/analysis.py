"""The whole analysis of one table, as result tables and a summary."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row, Sheet, write_csv, write_json
from whyzero.pipeline.seeding import stream
from whyzero.solvers import COMPARED, L1, L2, Penalty, l1_path
from whyzero.solvers.l2.spectrum import spectrum
from whyzero.tables.design import Design
from whyzero.tables.fitting import Fit
from whyzero.tables.request import OUTER_FOLDS
from whyzero.tables.terms import CONSTANT
from whyzero.tables.ties import share_evenly
from whyzero.tables.validation import (
    HALF_SAMPLES,
    Curve,
    Method,
    half_sample_weights,
    held_out_errors,
)
from whyzero.tables.verdicts import DROPPED_AT_LEAST, KEPT_AT_MOST, feature_rows

MOST_PATHS = 60
MODELS = ("L1", "L2", "least squares", "the plain mean")


def _coefficients(design: Design, fit: Fit, weights: Mapping[Penalty, Floats]) -> Iterator[Row]:
    slopes = {penalty: weights[penalty] / fit.scales for penalty in COMPARED}
    yield {
        "term": "(intercept)",
        **{p.name: fit.intercept - fit.means @ slopes[p] for p in COMPARED},
    }
    for column in design.columns:
        if column.excluded == CONSTANT:
            yield {"term": column.name, **{penalty.name: 0.0 for penalty in COMPARED}}
        for term, place in column.terms.items():
            yield {"term": term, **{penalty.name: slopes[penalty][place] for penalty in COMPARED}}


def _paths(
    design: Design, fit: Fit, curves: Mapping[Penalty, Curve], chosen: Floats
) -> Iterator[Row]:
    """Of the terms with the largest chosen L1 weights, and then of the first to enter."""
    exact = l1_path(fit.loss)
    l1 = share_evenly(exact.weights, fit.copies)
    entry = np.where(l1.any(axis=0), (l1 != 0).argmax(axis=0), len(l1))
    names = {place: term for column in design.columns for term, place in column.terms.items()}
    paths: dict[Penalty, tuple[Floats, Floats]] = {
        L1: (exact.alphas, l1),
        L2: (curves[L2].alphas, fit.weights(L2, curves[L2].alphas)),
    }
    for place in np.lexsort((entry, -np.abs(chosen)))[:MOST_PATHS]:
        for penalty, (alphas, weights) in paths.items():
            for alpha, weight in zip(alphas, weights[:, place], strict=True):
                yield {
                    "term": names[place],
                    "penalty": penalty.name,
                    "alpha": alpha,
                    "standardised_coefficient": weight,
                }


def _validation(curves: Mapping[Penalty, Curve]) -> Iterator[Row]:
    for penalty, curve in curves.items():
        for alpha, error, spread in zip(
            curve.alphas, curve.errors, curve.standard_errors, strict=True
        ):
            yield {
                "penalty": penalty.name,
                "alpha": alpha,
                "error": error,
                "standard_error": spread,
            }


def _held_out(errors: Floats) -> Iterator[Row]:
    means, spreads = errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
    for model, error, spread in zip(MODELS, means, spreads, strict=True):
        yield {
            "model": model,
            "error": error,
            "standard_error": spread,
            "explained": 1 - error / means[-1],
        }


class Analysis:
    """The fit on all rows and its verdicts. The streams ignore the file's name and layout."""

    def __init__(self, design: Design, method: Method, seed: int) -> None:
        self.design, self.method, self.seed = design, method, seed
        rows = np.arange(len(design.target))
        self.fit = Fit(design.matrix, design.target, rows)
        self.curves = method.curves(design, self.fit, rows, stream(seed, "folds"))
        self.alphas = method.alphas(self.curves)
        self.weights = {p: self.fit.weights(p, np.array([self.alphas[p]]))[0] for p in COMPARED}
        halves = half_sample_weights(design, self.alphas[L1], stream(seed, "halves"))
        self.features = [*feature_rows(design, self.fit, self.weights[L1], halves)]

    def tables(self) -> dict[str, Sheet]:
        design, fit, curves, alphas = self.design, self.fit, self.curves, self.alphas
        eigenvalues = np.sort(spectrum(fit.loss, 0).curvatures)[::-1]
        tables: dict[str, list[Row]] = {
            "features": self.features,
            "coefficients": [*_coefficients(design, fit, self.weights)],
            "alphas": [
                {
                    "penalty": p.name,
                    "alpha": alphas[p],
                    "one_standard_error": curve.chosen,
                    "minimum": curve.alphas[curve.at_minimum],
                }
                for p, curve in curves.items()
            ],
            "paths": [*_paths(design, fit, curves, self.weights[L1])],
            "validation": [*_validation(curves)],
            "held_out": [
                *_held_out(held_out_errors(design, self.method, stream(self.seed, "outer folds")))
            ],
            "spectrum": [
                {
                    "direction": rank,
                    "eigenvalue": value,
                    "with_l2": value + alphas[L2],
                    "kept_share": value / (value + alphas[L2]),
                }
                for rank, value in enumerate(eigenvalues, 1)
            ],
        }
        return {
            name: Sheet(rows, 15 if name == "coefficients" else 10) for name, rows in tables.items()
        }

    def summary(self) -> dict[str, object]:
        design, method = self.design, self.method
        return {
            "file": design.file_name,
            "target": design.target_name,
            "rows": len(design.target),
            "groups": design.groups.max() + 1,
            "terms": design.matrix.shape[1],
            "non_zeros": {
                penalty.name: np.count_nonzero(weights) for penalty, weights in self.weights.items()
            },
            "alpha_is_fixed": method.alpha is not None,
            "no_signal": method.alpha is None and not self.weights[L1].any(),
            "notes": design.notes,
            "seed": self.seed,
            "folds": method.folds,
            "repeats": method.repeats,
            "outer_folds": OUTER_FOLDS,
            "half_samples": HALF_SAMPLES,
            "kept_at_most": KEPT_AT_MOST,
            "dropped_at_least": DROPPED_AT_LEAST,
        }

    def write(self, folder: Path) -> None:
        for name, sheet in self.tables().items():
            write_csv(folder / f"{name}.csv", sheet)
        write_json(folder / "summary.json", self.summary())
