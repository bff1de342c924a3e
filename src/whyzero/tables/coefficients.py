"""The chosen fits in the table's own units: as `coefficients.csv`, and as a model."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.models.fit import Fitted
from whyzero.tables.analysis import Analysis
from whyzero.tables.encoding.terms import CONSTANT, Column
from whyzero.tables.result import CoefficientRow
from whyzero.tables.saved_model import FORMAT, Effects, Levels, Numbers, SavedModel
from whyzero.tables.serial import in_levels


def _effects(pair: Floats) -> Effects:
    return Effects(l1=float(pair[0]) + 0.0, l2=float(pair[1]) + 0.0)


class Coefficients:
    """`slopes` has a row for each term, and a column for L1 and for L2."""

    def __init__(self, analysis: Analysis) -> None:
        self.table, self.is_of_changes = analysis.table, analysis.is_differenced
        fit, fitted = analysis.selection.fit, Fitted.stacked(*analysis.selection.fitted.values())
        slopes, self.intercepts = fit.in_own_units(fitted)
        self.slopes, self.fills = slopes.T, fit.scaling.means
        if self.is_of_changes:  # Then the means are taken from the table itself.
            self.fills, self.intercepts = in_levels(
                self.table.matrix, self.table.target, self.slopes
            )

    def rows(self) -> Iterator[CoefficientRow]:
        yield CoefficientRow("(intercept)", self.intercepts[0], self.intercepts[1], np.nan)
        for column in self.table.columns:
            if column.excluded == CONSTANT:
                yield CoefficientRow(column.name, 0.0, 0.0, np.nan)
            for term, place in column.terms.items():
                l1, l2 = self.slopes[place].tolist()
                yield CoefficientRow(term, l1, l2, self.fills[place])

    def _levels(self, column: Column) -> Levels:
        """An unseen level counts as a rare one if there were such, and else as the average row."""
        places = [*column.terms.values()]
        by_term = {term: _effects(self.slopes[place]) for term, place in column.terms.items()}
        average = self.fills[places] @ self.slopes[places]
        return Levels(
            name=column.name,
            kind="category",
            effects={
                level: by_term[term] if term else Effects(l1=0.0, l2=0.0)
                for level, term in column.level_terms.items()
            },
            unseen=_effects(self.slopes[places[-1]] if column.pooled_levels else average),
        )

    def model(self) -> SavedModel:
        table, columns = self.table, list[Numbers | Levels]()
        lowest, highest = np.fmin.reduce(table.matrix), np.fmax.reduce(table.matrix)
        for column in (column for column in table.columns if column.terms):
            if column.spelling is None:
                columns.append(self._levels(column))
                continue
            place = column.terms[column.name]
            for_empty = column.place_of_empties
            numbers = Numbers(
                name=column.name,
                slope=_effects(self.slopes[place]),
                fill=float(self.fills[place]),
                empty=_effects(np.zeros(2) if for_empty is None else self.slopes[for_empty]),
                lowest=float(lowest[place]),
                highest=float(highest[place]),
                taken_as_empty=column.outliers,
                **column.spelling._asdict(),
            )
            columns.append(numbers)
        return SavedModel(
            format=FORMAT,
            target=table.target_name,
            target_kind=table.target_kind,
            loss=table.loss,
            classes=table.classes,
            is_of_changes=self.is_of_changes,
            encoding=table.encoding,
            delimiter=table.delimiter,
            intercept=_effects(self.intercepts),
            columns=columns,
        )
