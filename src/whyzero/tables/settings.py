"""The settings of the tables study."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from whyzero.pipeline.values import Name, Section
from whyzero.tables.options import FitOptions, Folds, Repeats
from whyzero.tables.request import Request

EXAMPLE_TARGETS = {"diabetes": "y"}


class FileSettings(FitOptions):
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
        return Request.of(self, path=str(path), target=target)


class TablesSettings(Section):
    folds: Folds
    repeats: Repeats
    files: Annotated[list[FileSettings], Field(max_length=100)]
