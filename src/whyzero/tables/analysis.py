"""The whole analysis of one table, as the files of its folder."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row, Sheet, as_csv, as_json
from whyzero.pipeline.seeding import stream
from whyzero.solvers import L1, L2, SolverError, l1_path
from whyzero.solvers.l2.spectrum import spectrum
from whyzero.solvers.penalty import Blend
from whyzero.tables import serial
from whyzero.tables.bends import bent_columns, telling_counters
from whyzero.tables.choosing import Choice
from whyzero.tables.coefficients import Coefficients
from whyzero.tables.design import Design
from whyzero.tables.held_out import HeldOut
from whyzero.tables.reading.dates import spelled_day
from whyzero.tables.resampling import folds, repeats_needed
from whyzero.tables.stored import seals
from whyzero.tables.ties import share_evenly
from whyzero.tables.validation import HALF_SAMPLES
from whyzero.tables.verdicts import DROPPED_AT_LEAST, KEPT_AT_MOST

MOST_PATHS = 60
ANCHORED = (
    "The columns under keep separate the two classes, wholly or in some level. "
    "A faint penalty keeps those coefficients finite, so their size means little."
)


def _name(penalty: Blend) -> str:
    """In the files, an elastic net stands in L1's place."""
    return L2.name if penalty == L2 else L1.name


def _path(choice: Choice, penalty: Blend) -> tuple[Floats, Floats]:
    """Every knot, where the path is made of straight lines."""
    fit = choice.fit
    if penalty == L1 and not choice.design.is_logistic:
        with suppress(SolverError):  # Its end has no penalty, and may be past proving.
            exact = l1_path(fit.forced.rest)
            return exact.alphas, fit.forced.put_back(share_evenly(exact.weights, fit.copies))
    return choice.curves[penalty].alphas, fit.at(penalty, choice.curves[penalty].alphas).weights


def _paths(choice: Choice) -> Iterator[Row]:
    """Of the terms with the largest chosen L1 weights, and then of the first to enter."""
    paths = {penalty: _path(choice, penalty) for penalty in choice.penalties}
    [chosen], (_, l1) = choice.fitted[choice.sparse].weights, paths[choice.sparse]
    entry = np.where(l1.any(axis=0), (l1 != 0).argmax(axis=0), len(l1))
    names = {place: term for each in choice.design.columns for term, place in each.terms.items()}
    for place in np.lexsort((entry, -np.abs(chosen)))[:MOST_PATHS]:
        for penalty, (alphas, weights) in paths.items():
            for alpha, weight in zip(alphas.tolist(), weights[:, place].tolist(), strict=True):
                yield {
                    "term": names[place],
                    "penalty": _name(penalty),
                    "alpha": alpha,
                    "standardised_coefficient": weight,
                }


def _alphas(choice: Choice) -> Iterator[Row]:
    for penalty, curve in choice.curves.items():
        yield {
            "penalty": _name(penalty),
            "alpha": choice.alphas[penalty],
            "one_standard_error": curve.chosen,
            "minimum": curve.minimum,
        }


def _validation(choice: Choice) -> Iterator[Row]:
    for penalty, curve in choice.curves.items():
        for alpha, error, spread in zip(*vars(curve).values(), strict=True):
            yield {
                "penalty": _name(penalty),
                "alpha": alpha,
                "error": error,
                "standard_error": spread,
                "is_relative": choice.design.times is not None,
            }


def _spectrum(choice: Choice) -> Iterator[Row]:
    eigenvalues, alpha = (
        spectrum(choice.fit.curvature(choice.fitted[L2]), 0).curvatures,
        choice.alphas[L2],
    )
    for rank, value in enumerate(np.sort(eigenvalues)[::-1], 1):
        yield {
            "direction": rank,
            "eigenvalue": value,
            "with_l2": value + alpha,
            "kept_share": value / (value + alpha),
        }


def _date_ranges(design: Design) -> dict[str, list[str]]:
    """The first and the last, by which a reader can see that the dates were understood."""
    dated = [column for column in design.columns if column.kind == "date" and column.terms]
    days = {column.name: design.matrix[:, column.terms[column.name]] for column in dated}
    return {
        name: [spelled_day(np.nanmin(each)), spelled_day(np.nanmax(each))]
        for name, each in days.items()
    }


def _series(choice: Choice) -> dict[str, object] | None:
    if not (found := choice.differencing):
        return None
    line = found.line
    return {
        "time": line.column,
        "within": line.series_column,
        "rho": found.rho,
        "steps": len(line.later),
    }


def _left_unused(choice: Choice) -> dict[str, list[str]]:
    """Columns that, read in another way, would explain much of what the model leaves."""
    left_over = choice.left_over()[1]
    if choice.differencing and choice.is_differenced:
        return {
            "bent": [*bent_columns(choice.table, left_over, choice.differencing)],
            "counters": [],
        }
    return {
        "bent": [*bent_columns(choice.design, left_over, lambda values: values)],
        "counters": [*telling_counters(choice.design, left_over)],
    }


def summary(choice: Choice) -> dict[str, object]:
    design, method = choice.table, choice.method
    asked = [line for line in design.timelines if line.is_given]
    chosen = np.delete(choice.fitted[choice.sparse].weights, design.forced)
    return {
        "file": design.file_name,
        "target": design.target_name,
        "rows": len(design.target),
        "groups": design.groups.max() + 1,
        "terms": design.matrix.shape[1],
        "non_zeros": {
            _name(p): np.count_nonzero(each.weights) for p, each in choice.fitted.items()
        },
        "alpha_is_fixed": method.alpha is not None,
        "no_signal": method.alpha is None and not chosen.any(),
        "notes": design.notes + [ANCHORED] * choice.fit.is_anchored,
        "target_kind": design.target_kind,
        "loss": "logistic" if design.is_logistic else "squared",
        "classes": design.classes,
        "positive_share": design.target.mean() if design.classes else None,
        "forced": [column.name for column in design.columns if column.is_forced],
        "l1_ratio": method.l1_ratio,
        "chooses_minimum": method.chooses_minimum,
        "formula": design.formula,
        "serial_correlation": choice.serial_correlation,
        "series": _series(choice),
        "time_asked_for": asked[0].column if asked else "",
        "too_short_for_a_series": all(len(line.later) < serial.LEAST_PAIRS for line in asked),
        **_left_unused(choice),
        "date_ranges": _date_ranges(design),
        "seed": choice.seed,
        "folds": len(
            folds(choice.design, choice.fit.sample.rows, method.folds, stream(choice.seed, "folds"))
        ),
        "repeats": repeats_needed(choice.design, method.repeats),
        "half_samples": HALF_SAMPLES,
        "kept_at_most": KEPT_AT_MOST,
        "dropped_at_least": DROPPED_AT_LEAST,
    }


def result_files(choice: Choice) -> dict[str, str]:
    """The text of each, by its name."""
    coefficients, levels = Coefficients(choice), choice.judge.level_rows(choice.table)
    held_out = HeldOut(choice)
    sheets = {
        "features": Sheet(choice.features, 10),
        "coefficients": Sheet(coefficients.rows(), 15),
        "levels": Sheet(levels, 10, ("feature", "level", "rows", "l1", "used_share")),
        "alphas": Sheet(_alphas(choice), 10),
        "paths": Sheet(_paths(choice), 10),
        "validation": Sheet(_validation(choice), 10),
        "held_out": Sheet(held_out.rows(), 10),
        "spectrum": Sheet(
            _spectrum(choice), 10, ("direction", "eigenvalue", "with_l2", "kept_share")
        ),
    }
    files = {f"{name}.csv": as_csv(sheet) for name, sheet in sheets.items()}
    files["model.json"] = coefficients.model().model_dump_json(indent=1)
    about = summary(choice) | {"outer_folds": len(held_out.errors), "files": seals(files)}
    return files | {"summary.json": as_json(about)}
