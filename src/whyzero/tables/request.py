"""Which table to read, and how."""

from collections.abc import Sequence
from typing import Self

from whyzero.tables.options import FitOptions, ReadingOptions


class Request(FitOptions):
    path: str
    target: str  # or, of new rows, any column by which to find the header
    given_fold_ids: Sequence[str] = ()  # one for each row, in place of a column of them
    # Of rows to predict, all of which are wanted, and which likely resemble the fitted ones.
    every_row: bool = False
    usual_encoding: str | None = None
    usual_letters: str = ""
    usual_delimiter: str | None = None
    numbered_levels: Sequence[str] = ()  # categories whose stored dates are to be spelled as days

    @classmethod
    def of(cls, options: ReadingOptions, **more: object) -> Self:
        own = options.model_dump(include=set(FitOptions.model_fields), exclude_none=True)
        return cls.model_validate(own | more)
