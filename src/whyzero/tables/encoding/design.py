"""A table as the matrix and target of a regression, with all that is known of its columns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.inference.features import Feature
from whyzero.models.fitting import is_quicker_sparse
from whyzero.models.problem import Pool, Problem
from whyzero.solvers.glm.columns import by_rows
from whyzero.solvers.losses import LOSSES
from whyzero.tables.encoding.terms import Column
from whyzero.tables.encoding.timelines import Timeline
from whyzero.tables.notes import Note
from whyzero.tables.reading.spelling import Kind, Spelling


class Exposure(NamedTuple):
    name: str
    spelling: Spelling
    values: Floats


@dataclass(frozen=True)
class Design:
    file_name: str
    target_name: str
    columns: list[Column]  # all but the target, in the file's order
    matrix: Floats  # NaN where a cell is empty; in order of name, so the file's order cannot matter
    target: Floats
    groups: Ints  # rows with one number stay together
    notes: list[Note]
    loss: str = "squared"
    pools: list[Pool] = field(default_factory=list)
    fold_ids: Ints | None = None
    timelines: list[Timeline] = field(default_factory=list)  # orders in which rows may be a series
    times: Floats | None = None  # set once the rows are treated as one
    target_kind: Kind = "number"
    formula: Note | None = None  # of other columns, that gives the target
    classes: tuple[str, ...] | None = None  # those that a target of 0, 1, … stands for
    weights: Floats | None = None  # all over 0
    exposure: Exposure | None = None
    has_repeats: bool = False  # of rows that stand for several cases
    encoding: str | None = None
    delimiter: str | None = None
    far_targets: Floats | None = None  # 1 in the rows whose target lies far from the others
    counters: dict[str, Floats] = field(default_factory=dict)  # excluded for numbering the rows

    def _rare_rows(self) -> Floats | None:
        """They are spread like a rare class, or one fold could hold all that they show."""
        if LOSSES[self.loss].is_never_negative and not np.median(self.target):
            return np.sign(self.target)
        return self.far_targets

    @cached_property
    def problem(self) -> Problem:
        factors = np.ones(self.matrix.shape[1])
        for column in (column for column in self.columns if column.is_forced):
            factors[[*column.terms.values()]] = 0
        return Problem(
            by_rows(self.matrix) if is_quicker_sparse(self.matrix) else self.matrix,
            self.target,
            LOSSES[self.loss],
            sample_weight=self.weights,
            offset=np.log(self.exposure.values) if self.exposure else None,
            penalty_factor=factors,
            pools=tuple(self.pools),
            groups=self.groups if self.groups.max() + 1 < len(self.groups) else None,
            times=self.times,
            strata=self._rare_rows(),
            fold_ids=self.fold_ids,
        )

    @property
    def features(self) -> list[Feature]:
        return [
            Feature(each.name, [*each.terms.values()], each.place_of_empties)
            for each in self.columns
            if each.terms
        ]

    def as_series(self, rows: Ints, matrix: Floats, target: Floats, times: Floats) -> "Design":
        """These rows, with other values and their times."""
        exposure = self.exposure and self.exposure._replace(values=self.exposure.values[rows])
        return replace(
            self,
            matrix=matrix,
            target=target,
            groups=np.unique(self.groups[rows], return_inverse=True)[1],
            pools=[pool._replace(codes=pool.codes[rows]) for pool in self.pools],
            fold_ids=None if self.fold_ids is None else self.fold_ids[rows],
            times=times,
            weights=None if self.weights is None else self.weights[rows],
            exposure=exposure,
            far_targets=None,
            counters={name: values[rows] for name, values in self.counters.items()},
        )
