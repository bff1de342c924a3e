"""The kinds of value that settings take. Any may arrive as text, from YAML or the command line."""

import difflib
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)


def suggestion(word: object, known: Iterable[str]) -> str:
    choices = list(known)
    near = difflib.get_close_matches(str(word).lower(), choices, n=1, cutoff=0.75)
    return f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(choices)}"


def not_yes_or_no(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def _whole(value: object) -> object:
    with suppress(InvalidOperation):
        number = Decimal(str(not_yes_or_no(value)))
        if number.is_finite() and number == number.to_integral_value():
            return int(max(min(number, Decimal(10**30)), -Decimal(10**30)))
    return value


def _name(name: str) -> str:
    if not re.fullmatch(r"[^\W_]([\w.-]{0,58}\w)?", name):
        raise ValueError(
            f"{name!r} cannot name a folder: use up to 60 letters, digits, '-', '_' and '.', "
            "and start with a letter or digit"
        )
    return name


ListOfOne = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Whole = Annotated[int, BeforeValidator(_whole)]
Number = Annotated[float, BeforeValidator(not_yes_or_no), Field(allow_inf_nan=False)]
Name = Annotated[str, AfterValidator(_name)]
Seed = Annotated[Whole, Field(ge=0, le=10**29)]
Trials = Annotated[Whole, Field(ge=1, le=10**11)]
Budget = Annotated[Number, Field(gt=0, le=1e12)]
Share = Annotated[Number, Field(gt=0, lt=1)]


def one_of(choices: Collection[str]) -> AfterValidator:
    def known(word: str) -> str:
        if word not in choices:
            raise ValueError(f"unknown name {word!r}; {suggestion(word, choices)}")
        return word

    return AfterValidator(known)


class Section(BaseModel):
    """A mapping that takes no unknown key, and whose lists repeat no name."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}; {suggestion(key, cls.model_fields)}")
        return given

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        for key, items in self:
            # Some file systems ignore case.
            names = (
                [i.name.casefold() for i in items if hasattr(i, "name")]
                if isinstance(items, list)
                else []
            )
            if repeated := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"{key}: the name {repeated[0]!r} is repeated")
        return self
