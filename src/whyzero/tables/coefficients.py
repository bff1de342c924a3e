"""The chosen fits in the table's own units: as `coefficients.csv`, and as a model."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row
from whyzero.tables.choosing import Choice
from whyzero.tables.model import FORMAT, Effects, Levels, Model, Numbers
from whyzero.tables.serial import in_levels
from whyzero.tables.terms import CONSTANT, Column


def _effects(pair: Floats) -> Effects:
    return Effects(l1=float(pair[0]) + 0.0, l2=float(pair[1]) + 0.0)


class Coefficients:
    """`slopes` has a row for each term, and a column for L1 and for L2."""

    def __init__(self, choice: Choice) -> None:
        self.table, self.is_of_changes = choice.table, choice.is_differenced
        weights, centres = (
            np.concatenate(each) for each in zip(*choice.fitted.values(), strict=True)
        )
        scaling = choice.fit.scaling
        self.slopes = scaling.unpooled(weights).T
        if self.is_of_changes:  # Then the means are taken from the table itself.
            self.fills, self.intercepts = in_levels(
                self.table.matrix, self.table.target, self.slopes
            )
        else:
            self.fills = scaling.means
            self.intercepts = centres - weights / scaling.scales @ self.fills

    def rows(self) -> Iterator[Row]:
        yield {"term": "(intercept)", **dict(_effects(self.intercepts)), "fill": np.nan}
        for column in self.table.columns:
            if column.excluded == CONSTANT:
                yield {"term": column.name, "l1": 0.0, "l2": 0.0, "fill": np.nan}
            for term, place in column.terms.items():
                l1, l2 = self.slopes[place].tolist()
                yield {"term": term, "l1": l1, "l2": l2, "fill": self.fills[place]}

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

    def model(self) -> Model:
        table, columns = self.table, list[Numbers | Levels]()
        lowest, highest = np.fmin.reduce(table.matrix), np.fmax.reduce(table.matrix)
        for column in (column for column in table.columns if column.terms):
            if column.spelling is None:
                columns.append(self._levels(column))
                continue
            place = column.terms[column.name]
            for_empty = column.terms.get(column.empty_term)
            numbers = Numbers(
                name=column.name,
                slope=_effects(self.slopes[place]),
                fill=float(self.fills[place]),
                empty=_effects(np.zeros(2) if for_empty is None else self.slopes[for_empty]),
                lowest=float(lowest[place]),
                highest=float(highest[place]),
                taken_as_empty=column.wild_values,
                **column.spelling._asdict(),
            )
            columns.append(numbers)
        return Model(
            format=FORMAT,
            target=table.target_name,
            target_kind=table.target_kind,
            loss="logistic" if table.is_logistic else "squared",
            classes=table.classes,
            is_of_changes=self.is_of_changes,
            encoding=table.encoding,
            delimiter=table.delimiter,
            intercept=_effects(self.intercepts),
            columns=columns,
        )
