"""The error of each model on rows that had no part in fitting it or in choosing its alpha."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.errors import SolverError
from whyzero.inference.evidence import area_under_curve
from whyzero.models.fit import NEXT_TO_NO_PENALTY, Fit, Fitted
from whyzero.models.fitting import fit_on
from whyzero.models.problem import Problem
from whyzero.models.resampling import Split, count_units, folds
from whyzero.models.validation import mean_over_folds, pooled
from whyzero.pipeline.seeding import stream
from whyzero.solvers import L2
from whyzero.tables.analysis import Analysis
from whyzero.tables.encoding.design import Design
from whyzero.tables.limits import OUTER_FOLDS
from whyzero.tables.result import UNPENALISED, HeldOutRow
from whyzero.tables.serial import in_levels


def model_names(design: Design) -> tuple[str, ...]:
    loss = design.problem.loss
    plain = "share" if loss.has_classes else "rate" if design.exposure else "mean"
    unpenalised = "least squares" if loss.is_quadratic else "next to no penalty"
    return "L1", "L2", unpenalised, f"the plain {plain}"


def _row_scores(problem: Problem, eta: Floats, rows: Ints) -> dict[str, Floats]:
    """What says more than a deviance does: for each model, a mean over these rows."""
    y, weights = problem.y[rows], problem.weights_of(rows)
    if problem.outputs:
        return {"accuracy": np.average(eta.argmax(axis=-2) == y, -1, weights)}
    if problem.loss.has_classes:
        return {}
    with np.errstate(over="ignore"):
        return {"squared_error": np.average((problem.loss.inverse_link(eta) - y) ** 2, -1, weights)}


class HeldOut:
    """`errors` has a row for each outer fold, and is of what the saved model would predict.

    For a series that is fitted in its changes, `step_errors` is of those changes.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self._rng = analysis, stream(analysis.seed, "outer folds")
        self._areas: list[list[float]] = []
        self._scores: list[tuple[dict[str, Floats], float]] = []  # each with its rows' weight
        self._has_unpenalised = True
        problem, is_fixed, found = analysis.design.problem, analysis.tuning.alpha is not None, []
        for whole_fold in folds(problem, problem.rows, OUTER_FOLDS, self._rng):
            if fold := [s for s in whole_fold if is_fixed or count_units(problem, s[0]) > 1]:
                found.append(pooled(problem, fold, [*map(self._test, fold)]))
        errors, self._weights = map(np.array, zip(*found, strict=True))
        self.errors, self.step_errors = errors.transpose(1, 0, 2)

    def _models(self, fit: Fit) -> Fitted:
        tuning, workers = self.analysis.tuning, self.analysis.workers
        penalties = tuning.sparse, L2
        curves = tuning.curves(fit, penalties, self._rng, workers) if tuning.alpha is None else {}
        models = [fit.at_or_near(each, tuning.choose(curves, each)) for each in penalties]
        # Separable classes have no optimum without a penalty.
        weakest = 0.0 if fit.problem.loss.is_quadratic else NEXT_TO_NO_PENALTY
        if fit.problem.loss.is_never_negative:  # Its curvature is in the target's units.
            weakest *= fit.mean
        try:
            models.append(fit.at(L2, np.array([weakest])))
        except SolverError:  # It is only there to compare with.
            self._has_unpenalised = False
            models.append(fit.plain())
        return Fitted.stacked(*models, fit.plain())

    def _errors_in_levels(self, fit: Fit, models: Fitted, testing: Ints) -> Floats:
        assert self.analysis.differencing
        table, later = self.analysis.table, self.analysis.differencing.line.later
        fitted, tested = later[fit.sample.rows], later[testing]
        slopes = fit.in_own_units(models).coef.T
        fills, intercepts = in_levels(table, fitted, slopes)
        block = table.matrix[tested]
        predicted = np.where(np.isnan(block), fills, block) @ slopes + intercepts
        squares = (predicted - table.target[tested, None]) ** 2
        return np.asarray(np.average(squares, 0, fit.problem.weights_of(testing)))

    def _score(self, problem: Problem, eta: Floats, rows: Ints) -> None:
        self._scores.append((_row_scores(problem, eta, rows), problem.total_weight(rows)))
        if self.analysis.design.loss == "logistic" and np.ptp(labels := problem.y[rows]):
            weights = problem.weights_of(rows)
            self._areas.append([area_under_curve(each, labels, weights) for each in eta])

    def _test(self, split: Split) -> Floats:
        training, testing = self.analysis.selection.fit.sample.split(*split)
        models = self._models(fit := fit_on(training))
        as_fitted = fit.errors(models, testing)
        if not fit.problem.loss.is_quadratic:
            self._score(fit.problem, fit.predictors(models, testing.rows), testing.rows)
        if self.analysis.is_differenced:
            return np.array([self._errors_in_levels(fit, models, testing.rows), as_fitted])
        return np.array([as_fitted, as_fitted])

    def rows(self) -> Iterator[HeldOutRow]:
        errors, spreads = mean_over_folds(self.errors, self._weights)
        steps, _ = mean_over_folds(self.step_errors, self._weights)
        with np.errstate(divide="ignore", invalid="ignore"):  # The later rows may be constant.
            columns = {"error": errors, "standard_error": spreads}
            columns["explained"] = 1 - errors / errors[-1]
            if self.analysis.is_differenced:
                columns |= {"step_error": steps, "step_explained": 1 - steps / steps[-1]}
        if self.analysis.design.loss == "logistic":
            columns["auc"] = np.mean(self._areas or [[np.nan] * len(errors)], axis=0)
        elif self._scores:
            scores, weights = zip(*self._scores, strict=True)
            columns |= {k: np.average([each[k] for each in scores], 0, weights) for k in scores[0]}
        for place, model in enumerate(model_names(self.analysis.design)):
            is_known = self._has_unpenalised or place != UNPENALISED
            own = {key: float(each[place]) if is_known else np.nan for key, each in columns.items()}
            yield HeldOutRow(model, **own)
