"""`model.json`: all that a prediction needs, as plain data."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from whyzero.arrays import Floats
from whyzero.errors import Refusal
from whyzero.pipeline.values import one_of
from whyzero.solvers.losses import LOSSES
from whyzero.tables.options import Delimiter, Encoding
from whyzero.tables.reading.dates import Order
from whyzero.tables.reading.spelling import Kind, Spelling

# Each format only added fields, so their defaults are the migration. Format 2 added a number's
# `empty` and `period`; format 3 `exposure`, `is_never_negative` and effects for each class.
FORMAT = 3


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)


class Effects(_Part):
    """Each is a number, or under the multinomial loss a list with one for each class."""

    l1: float | list[float]
    l2: float | list[float]

    def under(self, penalty: str) -> Floats:
        return np.atleast_1d(getattr(self, penalty))


class Spelled(_Part):
    """A column of numbers, and how they were written."""

    name: str
    kind: Kind
    decimal: Literal[".", ","] | None
    unit: str
    order: Order | None
    middle_year: int | None
    short_is_minutes: bool
    period: str = ""  # pandas' name, such as Q-MAR, where 2021Q2 does not say when it began

    @property
    def spelling(self) -> Spelling:
        return Spelling(*(getattr(self, key) for key in Spelling._fields))


class Numbers(Spelled):
    """It adds its slope times its value. Dates are days since 1970, and durations hours."""

    slope: Effects
    fill: float  # the value that an empty cell takes
    empty: Effects = Effects(l1=0.0, l2=0.0)  # and what it adds besides
    lowest: float
    highest: float
    taken_as_empty: list[float]  # the outliers of the fitted rows

    def is_used(self, penalty: str) -> bool:
        return bool(self.slope.under(penalty).any() or self.empty.under(penalty).any())


class Levels(_Part):
    """It adds the effect of its level. An empty cell is the level ""."""

    name: str
    kind: Literal["category"]
    effects: dict[str, Effects]
    unseen: Effects

    @property
    def has_numbers_for_levels(self) -> bool:
        """Under format 1, a stored date or duration got its days or its hours as its level."""
        return all(re.fullmatch(r"(-?[\d.]+(e[+-]?\d+)?|nan)?", level) for level in self.effects)

    def is_used(self, penalty: str) -> bool:
        return any(each.under(penalty).any() for each in self.effects.values())


class _Version(BaseModel):
    format: int


class SavedModel(_Part):
    format: int
    target: str
    target_kind: Kind
    loss: Annotated[str, one_of(LOSSES)]  # Its link gives the sum, such as the log-odds.
    classes: Annotated[tuple[str, ...], Field(min_length=2)] | None  # Of two, the positive is last.
    exposure: Spelled | None = None  # the column that multiplies the prediction
    is_never_negative: bool = False  # of the fitted rows' target
    is_of_changes: bool  # whether it was fitted on a series' changes from row to row
    encoding: Encoding | None
    delimiter: Delimiter | None
    intercept: Effects
    columns: Annotated[
        list[Annotated[Numbers | Levels, Field(discriminator="kind")]], Field(min_length=1)
    ]

    @property
    def has_several_classes(self) -> bool:
        return self.loss == "multinomial"

    def _effects(self) -> Iterator[Effects]:
        yield self.intercept
        for column in self.columns:
            if isinstance(column, Numbers):
                yield from (column.slope, column.empty)
            else:
                yield from (column.unseen, *column.effects.values())

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if LOSSES[self.loss].has_classes and not self.classes:
            raise ValueError("this loss needs its classes")
        count = len(self.classes or ())
        shapes = {np.shape(value) for each in self._effects() for value in (each.l1, each.l2)}
        if self.has_several_classes and shapes != {(count,)}:
            raise ValueError("each effect needs a number for each class")
        if not self.has_several_classes and (shapes != {()} or count > 2):
            raise ValueError("only the multinomial loss has several classes")
        if self.exposure and self.loss != "poisson":
            raise ValueError("only the Poisson loss has an exposure")
        return self

    @classmethod
    def parse(cls, text: str | bytes, name: object) -> Self:
        try:
            if (version := _Version.model_validate_json(text).format) not in range(1, FORMAT + 1):
                raise Refusal(
                    f"{name} has format {version}, and this whyzero reads formats 1 to {FORMAT}. "
                    "Upgrade whyzero, or fit the table again."
                )
            return cls.model_validate_json(text)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            place = ".".join(map(str, first["loc"])) or "its text"
            raise Refusal(
                f"{name} is damaged ({place}: {first['msg']}). Fit the table again."
            ) from None
