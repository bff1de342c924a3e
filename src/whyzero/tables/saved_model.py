"""`model.json`: all that a prediction needs, as plain data."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from whyzero.errors import Refusal
from whyzero.pipeline.values import one_of
from whyzero.solvers.losses import LOSSES
from whyzero.tables.options import Delimiter, Encoding
from whyzero.tables.reading.dates import Order
from whyzero.tables.reading.spelling import Kind, Spelling

FORMAT = 2  # Format 1 differs only in that a column of numbers has no `empty` and `period`.


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)


class Effects(_Part):
    l1: float
    l2: float


class Numbers(_Part):
    """It adds its slope times its value. Dates are days since 1970, and durations hours."""

    name: str
    kind: Kind
    slope: Effects
    fill: float  # the value that an empty cell takes
    empty: Effects = Effects(l1=0.0, l2=0.0)  # and what it adds besides
    lowest: float
    highest: float
    taken_as_empty: list[float]  # the outliers of the fitted rows
    decimal: Literal[".", ","] | None
    unit: str
    order: Order | None
    middle_year: int | None
    short_is_minutes: bool
    period: str = (
        ""  # pandas' name, such as Q-MAR, where text like 2021Q2 does not say when it began
    )

    @property
    def spelling(self) -> Spelling:
        return Spelling(*(getattr(self, key) for key in Spelling._fields))

    def is_used(self, penalty: str) -> bool:
        return bool(getattr(self.slope, penalty) or getattr(self.empty, penalty))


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
        return any(getattr(each, penalty) for each in self.effects.values())


class _Version(BaseModel):
    format: int


class SavedModel(_Part):
    format: int
    target: str
    target_kind: Kind
    loss: Annotated[
        str, one_of(LOSSES)
    ]  # Its link gives the sum. For a yes or no, that is the log-odds.
    classes: tuple[str, str] | None  # the negative one, and the positive one
    is_of_changes: bool  # whether it was fitted on a series' changes from row to row
    encoding: Encoding | None
    delimiter: Delimiter | None
    intercept: Effects
    columns: Annotated[
        list[Annotated[Numbers | Levels, Field(discriminator="kind")]], Field(min_length=1)
    ]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if LOSSES[self.loss].has_classes and not self.classes:
            raise ValueError("this loss needs its classes")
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
