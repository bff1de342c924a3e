"""The whole analysis of one table, as result tables and a summary."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row, Sheet, write_csv, write_json
from whyzero.pipeline.seeding import stream
from whyzero.solvers import COMPARED, L1, L2, Penalty, l1_path
from whyzero.solvers.l2.spectrum import spectrum
from whyzero.tables import serial
from whyzero.tables.bends import bent_columns
from whyzero.tables.design import Design
from whyzero.tables.fitting import Fit
from whyzero.tables.reading.dates import spelled_day
from whyzero.tables.request import OUTER_FOLDS
from whyzero.tables.terms import CONSTANT
from whyzero.tables.ties import share_evenly
from whyzero.tables.timelines import FILE_ORDER, timeline
from whyzero.tables.validation import (
    HALF_SAMPLES,
    Curve,
    Method,
    half_sample_weights,
    held_out_errors,
)
from whyzero.tables.verdicts import DROPPED_AT_LEAST, KEPT_AT_MOST, Judge

MOST_PATHS = 60
MOST_SERIAL_TERMS = 150  # the strongest, with which ρ is estimated
MODELS = ("L1", "L2", "least squares", "the plain mean")


def _coefficients(
    design: Design, fit: Fit, weights: Mapping[Penalty, Floats], is_series: bool
) -> Iterator[Row]:
    slopes = {penalty: weights[penalty] / fit.scales for penalty in COMPARED}
    # A series is fitted on its changes, so the means are taken from the table itself.
    means = np.nanmean(design.matrix, axis=0) if is_series else fit.means
    yield {
        "term": "(intercept)",
        **{p.name: design.target.mean() - means @ slopes[p] for p in COMPARED},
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


def _date_ranges(design: Design) -> dict[str, list[str]]:
    """The first and the last, by which a reader can see that the dates were understood."""
    dated = [column for column in design.columns if column.kind == "date" and column.terms]
    days = {column.name: design.matrix[:, column.terms[column.name]] for column in dated}
    return {
        name: [spelled_day(np.nanmin(each)), spelled_day(np.nanmax(each))]
        for name, each in days.items()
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

    def __init__(self, table: Design, method: Method, seed: int) -> None:
        self.table, self.method, self.seed = table, method, seed
        self.differencing: serial.Differencing | None = None
        self.serial_correlation = 0.0
        self._choose(table)
        self._look_for_a_series()
        self.alphas = method.alphas(self.curves)
        self.weights = {p: self.fit.weights(p, np.array([self.alphas[p]]))[0] for p in COMPARED}
        halves = half_sample_weights(self.design, self.alphas[L1], stream(seed, "halves"))
        self.judge = Judge(self.design, self.fit, self.weights[L1], halves, self.alphas[L1])
        self.features = [*self.judge.feature_rows()]

    def _choose(self, design: Design) -> None:
        """`design` is what is fitted: the table, or its changes from row to row."""
        rows = np.arange(len(design.target))
        self.design, self.fit = design, Fit(design, rows)
        self.curves = self.method.curves(design, self.fit, rows, stream(self.seed, "folds"))

    def _left_over(self) -> tuple[Floats, Floats]:
        """The terms that validation would use, and the residuals of least squares on them."""
        [weights] = self.fit.weights(L1, np.array([self.curves[L1].chosen]))
        strongest = np.argsort(-np.abs(weights), kind="stable")[
            : min(np.count_nonzero(weights), len(self.design.target) // 3)
        ]
        terms, target = self.fit.standardised(strongest), self.design.target
        residuals = target - target.mean() - terms @ serial.least_squares(terms, target)
        return terms, residuals if residuals.std() > 1e-9 * target.std() else 0 * residuals

    def _look_for_a_series(self) -> None:
        """With no order in time to go by, that of the file is only tested."""
        table, (terms, residuals) = self.table, self._left_over()
        rows = np.arange(len(residuals))
        in_the_file = timeline(FILE_ORDER, rows.astype(np.float64), 0 * rows)
        steps = np.diff(table.target)
        is_sorted = (steps >= 0).all() or (steps <= 0).all()
        is_explained = is_sorted or table.groups.max() < rows[-1]
        for lines in (table.timelines, [] if is_explained else [in_the_file]):
            found = [(serial.lag_correlation(residuals, line), line) for line in lines]
            found = [
                pair
                for pair in found
                if serial.is_serial(*pair) and 2 * len(pair[1].later) >= len(rows)
            ]
            if found:
                self.serial_correlation, line = max(found, key=lambda pair: pair[0])
                if line is not in_the_file:
                    self.differencing = serial.estimate(table, terms[:, :MOST_SERIAL_TERMS], line)
                    self._choose(self.differencing.of_design(table))
                return

    def _series(self) -> dict[str, object] | None:
        if not (found := self.differencing):
            return None
        line = found.line
        return {
            "time": line.column,
            "within": line.series_column,
            "rho": found.rho,
            "steps": len(line.later),
        }

    def tables(self) -> dict[str, Sheet]:
        design, fit, curves, alphas = self.design, self.fit, self.curves, self.alphas
        eigenvalues = np.sort(spectrum(fit.loss, 0).curvatures)[::-1]
        tables: dict[str, list[Row]] = {
            "features": self.features,
            "coefficients": [
                *_coefficients(self.table, fit, self.weights, bool(self.differencing))
            ],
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
        sheets = {
            name: Sheet(rows, 15 if name == "coefficients" else 10) for name, rows in tables.items()
        }
        levels = self.judge.level_rows(np.nansum(self.table.matrix, axis=0))
        return sheets | {
            "levels": Sheet(levels, 10, ("feature", "level", "rows", "l1", "used_share"))
        }

    def summary(self) -> dict[str, object]:
        design, method = self.table, self.method
        asked = [line for line in design.timelines if line.is_given]
        as_fitted = self.differencing or (lambda values: values)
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
            "target_kind": design.target_kind,
            "formula": design.formula,
            "serial_correlation": self.serial_correlation,
            "series": self._series(),
            "time_asked_for": asked[0].column if asked else "",
            "too_short_for_a_series": all(len(line.later) < serial.LEAST_PAIRS for line in asked),
            "bent": [*bent_columns(design, self._left_over()[1], as_fitted)],
            "date_ranges": _date_ranges(design),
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
