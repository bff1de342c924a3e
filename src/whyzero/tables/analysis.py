"""Fit one table: choose its alphas, look for a series in its rows, and judge its columns."""

from dataclasses import replace

import numpy as np

from whyzero.arrays import Floats
from whyzero.errors import Refusal
from whyzero.inference.evidence import least_squares
from whyzero.inference.selection import INDEPENDENT, Selection
from whyzero.inference.verdicts import Dependence
from whyzero.models.fitting import fit_all
from whyzero.models.validation import Tuning
from whyzero.models.workers import ALONE, Workers
from whyzero.solvers import L1, L2
from whyzero.solvers.glm.newton import Separable
from whyzero.tables import serial
from whyzero.tables.encoding.design import Design
from whyzero.tables.encoding.timelines import FILE_ORDER, Timeline, timeline
from whyzero.tables.options import FitOptions

MAX_SERIAL_TERMS = 150  # the strongest, with which ρ is estimated
MAX_SETTLED = 0.2  # the ρ of an undifferenced series that is taken at its word


def tuning_of(options: FitOptions, folds: int, repeats: int) -> Tuning:
    chooses_minimum = options.choose == "minimum"
    return Tuning(folds, repeats, options.alpha, options.l1_ratio or 1.0, chooses_minimum)


def check_solvable(design: Design, is_unpenalised: bool) -> None:
    if is_unpenalised and not design.problem.loss.is_quadratic:
        try:
            fit_all(design.problem).at(L1, np.zeros(1))
        except Separable:
            raise Refusal(
                f"{design.file_name}: the columns separate the two classes, wholly or in some "
                "level, so with alpha 0 a coefficient would be infinite. Give a larger alpha."
            ) from None


class Analysis:
    """`design` is what is fitted: the table, or its rows in order of time, or their changes."""

    def __init__(
        self,
        table: Design,
        tuning: Tuning,
        seed: int,
        workers: Workers = ALONE,
        with_l2: bool = True,
    ) -> None:
        self.table, self.tuning, self.seed, self.workers = table, tuning, seed, workers
        self._beside = (L2,) if with_l2 else ()
        self.differencing: serial.Differencing | None = None
        self.serial_correlation = 0.0
        self._fit(table)
        dependence = self._look_for_a_series()
        self.verdicts = self.selection.verdicts(self.design.features, dependence)

    def _fit(self, design: Design) -> None:
        self.design = design
        self.selection = Selection(
            design.problem, self.tuning, self.seed, self.workers, self._beside
        )

    @property
    def is_differenced(self) -> bool:
        return bool(self.differencing) and self.table.problem.loss.is_quadratic

    def residuals(self) -> tuple[Floats, Floats]:
        """The terms that validation would use, and the residuals of least squares on them."""
        fit, sparse, target = self.selection.fit, self.tuning.sparse, self.design.target
        [coef] = fit.at(sparse, np.array([self.selection.curves[sparse].chosen])).coef
        count = min(np.count_nonzero(coef), len(target) // 3)
        terms = fit.standardised(np.argsort(-np.abs(coef), kind="stable")[:count])
        residuals = target - target.mean() - terms @ least_squares(terms, target)
        return terms, residuals if residuals.std() > 1e-9 * target.std() else 0 * residuals

    def _lag_correlation(self, terms: Floats, residuals: Floats, line: Timeline) -> float:
        """Terms that only set short series apart soak up all the little that a yes or no shows."""
        if self.table.problem.loss.has_classes and line.series_column and residuals.any():
            moving = terms[:, (terms[line.later] != terms[line.earlier]).any(axis=0)]
            residuals = self.table.target - moving @ least_squares(moving, self.table.target)
        return serial.lag_correlation(residuals, line)

    def _most_serial(
        self, terms: Floats, residuals: Floats, lines: list[Timeline]
    ) -> Timeline | None:
        """Of those that hold half of the rows, if any is clearly serial. It notes how much."""
        long_enough = (line for line in lines if 2 * len(line.later) >= len(residuals))
        found = [(self._lag_correlation(terms, residuals, line), line) for line in long_enough]
        if not (found := [pair for pair in found if serial.is_serial(*pair)]):
            return None
        self.serial_correlation, line = max(found, key=lambda pair: pair[0])
        return line

    def _look_for_a_series(self) -> Dependence:
        """With no order in time to go by, that of the file is only tested."""
        table, (terms, residuals) = self.table, self.residuals()
        if line := self._most_serial(terms, residuals, table.timelines):
            self.differencing = serial.estimate(table, terms[:, :MAX_SERIAL_TERMS], line)
            if self.is_differenced:
                return self._fit_changes(self.differencing)
            return self._fit_in_order(line, self.differencing.rho)
        steps, rows = np.diff(table.target), np.arange(len(residuals))
        is_sorted = (steps >= 0).all() or (steps <= 0).all()
        if not is_sorted and table.problem.groups is None:
            self._most_serial(
                terms, residuals, [timeline(FILE_ORDER, rows.astype(float), 0 * rows)]
            )
        return INDEPENDENT

    def _fit_changes(self, differencing: serial.Differencing) -> Dependence:
        self._fit(differencing.of_design(self.table))
        if not differencing.keeps_trend:
            return INDEPENDENT
        # A fit that keeps the trend would count any two drifting columns as related.
        changes = replace(differencing, keeps_trend=False).of_design(self.table)
        correlations = fit_all(changes.problem).least_squares
        return Dependence(trend=differencing.line.column, correlations=correlations)

    def _fit_in_order(self, line: Timeline, rho: float) -> Dependence:
        """Only least squares can be fitted in the changes. The tests can still use them."""
        ordered, line = serial.in_order(self.table, line)
        self._fit(ordered)
        # A yes or no hides how far what lies under it has wandered, so ρ seems small.
        return Dependence(whiten=serial.Differencing(line, 1.0 if rho > MAX_SETTLED else rho))
