"""The error of each model on rows that had no part in fitting it or in choosing its alpha."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.errors import SolverError
from whyzero.pipeline.files import Row
from whyzero.pipeline.seeding import stream
from whyzero.solvers import L2
from whyzero.tables.choosing import Choice
from whyzero.tables.evidence import area_under_curve
from whyzero.tables.fitting import NEXT_TO_NO_PENALTY, Fit, Fitted, fit_on
from whyzero.tables.request import OUTER_FOLDS, UNPENALISED
from whyzero.tables.resampling import Split, count_groups, folds, over_the_fold
from whyzero.tables.serial import in_levels

MODELS = ("L1", "L2", "least squares", "the plain mean")
LOGISTIC_MODELS = ("L1", "L2", "next to no penalty", "the plain share")


class HeldOut:
    """`errors` has a row for each outer fold, and is of what the saved model would predict.

    For a series that is fitted in its changes, `step_errors` is of those changes.
    """

    def __init__(self, choice: Choice) -> None:
        self.choice, self._rng = choice, stream(choice.seed, "outer folds")
        self._areas: list[list[float]] = []
        self._has_unpenalised = True
        design, found = choice.design, []
        for whole_fold in folds(design, choice.fit.sample.rows, OUTER_FOLDS, self._rng):
            is_fixed = choice.method.alpha is not None
            if fold := [s for s in whole_fold if is_fixed or count_groups(design, s[0]) > 1]:
                found.append(over_the_fold([*map(self._test, fold)], fold))
        self.errors, self.step_errors = np.array(found).transpose(1, 0, 2)

    def _models(self, fit: Fit) -> Fitted:
        validation = self.choice.validation
        penalties = validation.sparse, L2
        is_fixed = self.choice.method.alpha is not None
        curves = {} if is_fixed else validation.curves(fit, penalties, self._rng)
        models = [fit.at_or_near(each, validation.alpha(curves, each)) for each in penalties]
        try:
            # Separable classes have no optimum without a penalty.
            models.append(fit.at(L2, np.array([NEXT_TO_NO_PENALTY * fit.design.is_logistic])))
        except SolverError:  # It is only there to compare with.
            self._has_unpenalised = False
            models.append(fit.plain())
        return Fitted(*map(np.concatenate, zip(*models, fit.plain(), strict=True)))

    def _errors_in_levels(self, fit: Fit, models: Fitted, testing: Ints) -> Floats:
        assert self.choice.differencing
        table, later = self.choice.table, self.choice.differencing.line.later
        fitted, tested = later[fit.sample.rows], later[testing]
        slopes = fit.scaling.unpooled(models.weights).T
        fills, intercepts = in_levels(table.matrix[fitted], table.target[fitted], slopes)
        block = table.matrix[tested]
        predicted = np.where(np.isnan(block), fills, block) @ slopes + intercepts
        return np.asarray(((predicted - table.target[tested, None]) ** 2).mean(axis=0))

    def _test(self, split: Split) -> Floats:
        training, testing = self.choice.fit.sample.split(*split)
        models = self._models(fit := fit_on(training))
        as_fitted, labels = fit.errors(models, testing), fit.design.target[testing.rows]
        if fit.design.is_logistic and np.ptp(labels):
            scores = fit.scores(models, testing.rows)
            self._areas.append([area_under_curve(each, labels) for each in scores])
        if self.choice.is_differenced:
            return np.array([self._errors_in_levels(fit, models, testing.rows), as_fitted])
        return np.array([as_fitted, as_fitted])

    def rows(self) -> Iterator[Row]:
        errors, steps = self.errors.mean(axis=0), self.step_errors.mean(axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):  # The later rows may be constant.
            columns = {
                "error": errors,
                "standard_error": self.errors.std(axis=0, ddof=1) / np.sqrt(len(self.errors)),
                "explained": 1 - errors / errors[-1],
            }
            if self.choice.is_differenced:
                columns |= {"step_error": steps, "step_explained": 1 - steps / steps[-1]}
        if is_logistic := self.choice.design.is_logistic:
            columns["auc"] = np.mean(self._areas or [[np.nan] * len(MODELS)], axis=0)
        for place, model in enumerate(LOGISTIC_MODELS if is_logistic else MODELS):
            is_known = self._has_unpenalised or place != UNPENALISED
            yield {"model": model} | {
                name: values[place] if is_known else np.nan for name, values in columns.items()
            }
