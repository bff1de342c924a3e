"""The settings of the tables study."""

import codecs
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from whyzero.pipeline.values import ListOfOne, Name, Number, Section, Whole
from whyzero.tables.request import Request

EXAMPLE_TARGETS = {"diabetes": "y"}


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"unknown encoding {name!r}; try utf-8, cp1252 or gb18030") from None


def _delimiter(text: str) -> str:
    character = {"space": " ", "tab": "\t", r"\t": "\t"}.get(text, text)
    if len(character) != 1 or character in '"\r\n':
        raise ValueError(f"should be one character, or 'tab'; got {text!r}")
    return character


class FileSettings(Section):
    name: Name
    example: Literal["diabetes"] | None = None
    path: str | None = None
    target: str | None = None
    alpha: Annotated[Number, Field(ge=0, le=1e60)] | None = None
    ignore: Annotated[list[str], ListOfOne] = Field([])
    categories: Annotated[list[str], ListOfOne] = Field([])
    group: str | None = None
    sheet: str | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    delimiter: Annotated[str, AfterValidator(_delimiter)] | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["day-first", "month-first"] | None = None
    time: str | None = None
    outliers: Literal["set-aside", "keep"] | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.example is None) == (self.path is None):
            raise ValueError("give either path or example")
        if self.path is not None and not (self.target or "").strip():
            raise ValueError("target is missing: name the column to predict")
        return self

    def request(self, examples: Path) -> Request:
        path = Path(self.path).expanduser() if self.path else examples / f"{self.example}.csv"
        keys = {"group", "sheet", "encoding", "delimiter", "decimal", "dates", "time", "outliers"}
        reading = self.model_dump(include=keys, exclude_none=True)
        return Request(
            str(path),
            self.target or EXAMPLE_TARGETS[str(self.example)],
            tuple(self.ignore),
            tuple(self.categories),
            **reading,
        )


class TablesSettings(Section):
    folds: Annotated[Whole, Field(ge=2, le=100)]
    repeats: Annotated[Whole, Field(ge=1, le=100)]
    files: Annotated[list[FileSettings], Field(max_length=100)]
