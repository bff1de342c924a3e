"""The fit on all rows, its alphas, and the verdicts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from whyzero.arrays import Floats
from whyzero.errors import Refusal
from whyzero.pipeline.seeding import stream
from whyzero.solvers import L1, L2, Quadratic
from whyzero.solvers.logistic.newton import Separable
from whyzero.tables import serial
from whyzero.tables.design import Design
from whyzero.tables.fitting import fit_on
from whyzero.tables.moments import Sample
from whyzero.tables.request import Method
from whyzero.tables.timelines import FILE_ORDER, Timeline, timeline
from whyzero.tables.validation import Validation, Workers
from whyzero.tables.verdicts import Judge

MOST_SERIAL_TERMS = 150  # the strongest, with which ρ is estimated
MOST_SETTLED = 0.2  # the ρ of a yes/no series that is taken at its word


def check_solvable(design: Design, is_unpenalised: bool) -> None:
    if design.is_logistic and is_unpenalised:
        try:
            fit_on(Sample.whole(design)).at(L1, np.zeros(1))
        except Separable:
            raise Refusal(
                f"{design.file_name}: the columns separate the two classes, wholly or in some "
                "level, so with alpha 0 a coefficient would be infinite. Give a larger alpha."
            ) from None


class Choice:
    def __init__(
        self,
        table: Design,
        method: Method,
        seed: int,
        workers: Workers | None = None,
        with_l2: bool = True,
    ) -> None:
        self.table, self.method, self.seed = table, method, seed
        self.validation = Validation(method, workers or Workers())
        self.sparse = self.validation.sparse
        self.penalties = (self.sparse, L2) if with_l2 else (self.sparse,)
        self.differencing: serial.Differencing | None = None
        self.serial_correlation = 0.0
        # What makes neighbouring rows independent, where the fit itself could not.
        self._whitening: Callable[[Floats], Floats] = lambda values: values
        self._choose(table)
        self._look_for_a_series()
        self.alphas = {p: self.validation.alpha(self.curves, p) for p in self.penalties}
        self.fitted = {p: self.fit.at(p, np.array([self.alphas[p]])) for p in self.penalties}
        alpha = self.alphas[self.sparse]
        halves = self.validation.half_sample_weights(self.fit.sample, alpha, stream(seed, "halves"))
        kink = alpha * self.sparse.l1_ratio
        fitted, correlations = self.fitted[self.sparse], self._correlations()
        self.judge = Judge(self.fit, fitted, halves, kink, self._whitening, correlations)
        self.features = [*self.judge.feature_rows()]

    def _choose(self, design: Design) -> None:
        """`design` is what is fitted: the table, or its changes from row to row."""
        self.design, self.fit = design, fit_on(Sample.whole(design))
        self.curves = self.validation.curves(self.fit, self.penalties, stream(self.seed, "folds"))

    def _correlations(self) -> Quadratic:
        """Where a fit keeps the trend, its own H counts any two drifting columns as related."""
        if not (self.differencing and self.design.trend):
            return self.fit.loss
        changes = replace(self.differencing, keeps_trend=False).of_design(self.table)
        return fit_on(Sample.whole(changes)).loss

    def left_over(self) -> tuple[Floats, Floats]:
        """The terms that validation would use, and the residuals of least squares on them."""
        [weights] = self.fit.at(self.sparse, np.array([self.curves[self.sparse].chosen])).weights
        strongest = np.argsort(-np.abs(weights), kind="stable")[
            : min(np.count_nonzero(weights), len(self.design.target) // 3)
        ]
        terms, target = self.fit.standardised(strongest), self.design.target
        residuals = target - target.mean() - terms @ serial.least_squares(terms, target)
        return terms, residuals if residuals.std() > 1e-9 * target.std() else 0 * residuals

    def _lag_correlation(self, terms: Floats, residuals: Floats, line: Timeline) -> float:
        """Terms that only set short series apart soak up all the little that a yes or no shows."""
        if self.table.is_logistic and line.series_column and residuals.any():
            moving = terms[:, (terms[line.later] != terms[line.earlier]).any(axis=0)]
            residuals = self.table.target - moving @ serial.least_squares(moving, self.table.target)
        return serial.lag_correlation(residuals, line)

    def _look_for_a_series(self) -> None:
        """With no order in time to go by, that of the file is only tested."""
        table, (terms, residuals) = self.table, self.left_over()
        rows = np.arange(len(residuals))
        in_the_file = timeline(FILE_ORDER, rows.astype(np.float64), 0 * rows)
        steps = np.diff(table.target)
        is_sorted = (steps >= 0).all() or (steps <= 0).all()
        is_explained = is_sorted or table.groups.max() < rows[-1]
        for lines in (table.timelines, [] if is_explained else [in_the_file]):
            found = [(self._lag_correlation(terms, residuals, line), line) for line in lines]
            found = [
                pair
                for pair in found
                if serial.is_serial(*pair) and 2 * len(pair[1].later) >= len(rows)
            ]
            if found:
                self.serial_correlation, line = max(found, key=lambda pair: pair[0])
                if line is in_the_file:
                    return
                self.differencing = serial.estimate(table, terms[:, :MOST_SERIAL_TERMS], line)
                if table.is_logistic:
                    ordered, line = serial.in_order(table, line)
                    # A yes or no hides how far what lies under it has wandered, so ρ seems small.
                    rho = 1.0 if self.differencing.rho > MOST_SETTLED else self.differencing.rho
                    self._whitening = serial.Differencing(line, rho)
                    self._choose(ordered)
                else:
                    self._choose(self.differencing.of_design(table))
                return

    @property
    def is_differenced(self) -> bool:
        return bool(self.differencing) and not self.table.is_logistic
