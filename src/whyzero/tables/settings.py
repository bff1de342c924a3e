"""The settings of the tables study."""

import codecs
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from whyzero.pipeline.values import ListOfOne, Name, Number, Section, Seed, Whole
from whyzero.tables.request import Method, Request

EXAMPLE_TARGETS = {"diabetes": "y"}


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ValueError(f"unknown encoding {name!r}; try utf-8, cp1252 or gb18030") from None


def _delimiter(text: str) -> str:
    character = {"space": " ", "tab": "\t", r"\t": "\t"}.get(text, text)
    if len(character) != 1 or character in '"\r\n':
        raise ValueError(f"should be one character, or 'tab'; got {text!r}")
    return character


Encoding = Annotated[str, AfterValidator(_encoding)]
Delimiter = Annotated[str, AfterValidator(_delimiter)]
Names = Annotated[list[str], ListOfOne]
Folds = Annotated[Whole, Field(ge=2, le=100)]
Repeats = Annotated[Whole, Field(ge=1, le=100)]


class ReadingSettings(Section):
    sheet: str | None = None
    encoding: Encoding | None = None
    delimiter: Delimiter | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["day-first", "month-first"] | None = None

    def request(self, path: str) -> Request:
        given = self.model_dump(include={each.name for each in fields(Request)}, exclude_none=True)
        as_tuples = {key: tuple(value) for key, value in given.items() if isinstance(value, list)}
        return Request(**{"target": "", **given, **as_tuples, "path": path})


class FitSettings(ReadingSettings):
    target: str | None = None
    ignore: Names = Field([])
    categories: Names = Field([])
    keep: Names = Field([])
    group: str | None = None
    time: str | None = None
    outliers: Literal["set-aside", "keep"] | None = None
    loss: Literal["squared", "logistic"] | None = None
    positive: Annotated[str, BeforeValidator(str)] | None = None
    alpha: Annotated[Number, Field(ge=0, le=1e60)] | None = None
    l1_ratio: Annotated[Number, Field(ge=0.01, le=1)] | None = None
    choose: Literal["one-standard-error", "minimum"] | None = None

    @model_validator(mode="after")
    def _one_way_to_alpha(self) -> Self:
        if self.alpha is not None and self.choose:
            raise ValueError("give either alpha or choose")
        return self

    def method(self, folds: int, repeats: int) -> Method:
        return Method(folds, repeats, self.alpha, self.l1_ratio or 1.0, self.choose == "minimum")


class CallSettings(FitSettings):
    """The keywords of `fit_table`."""

    target: Annotated[str, Field(pattern=r"\S")]
    folds: Folds
    repeats: Repeats
    seed: Seed
    cores: Annotated[Whole, Field(ge=1)]
    progress: bool


class FileSettings(FitSettings):
    name: Name
    example: Literal["diabetes"] | None = None
    path: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.example is None) == (self.path is None):
            raise ValueError("give either path or example")
        if self.path is not None and not (self.target or "").strip():
            raise ValueError("target is missing: name the column to predict")
        return self

    def file_request(self, examples: Path) -> Request:
        path = Path(self.path).expanduser() if self.path else examples / f"{self.example}.csv"
        target = self.target or EXAMPLE_TARGETS[str(self.example)]
        return replace(self.request(str(path)), target=target)


class TablesSettings(Section):
    folds: Folds
    repeats: Repeats
    files: Annotated[list[FileSettings], Field(max_length=100)]
