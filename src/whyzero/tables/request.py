"""Which table to analyse, how to read and fit it, and the limits on its size."""

from dataclasses import dataclass
from typing import Literal

from whyzero.errors import Refusal

MOST_BYTES = 600_000_000
MOST_CELLS = 25_000_000
MOST_TERMS = 20_000
MOST_WORK = 10**10  # rows × terms × the smaller of the two, which is what one exact path costs
# Beyond these, the fourth powers in a standard error of squared errors leave the range of floats.
SMALLEST, LARGEST = 1e-50, 1e50
FEW_LEVELS = 10  # A category with no more has a term for each.
OUTER_FOLDS = 5
UNPENALISED = 2  # the place of the fit with no penalty among the held-out errors
EMPTY_LEVEL, RARE_LEVELS = "(empty)", "(rare levels)"  # in the names of terms


@dataclass(frozen=True)
class Request:
    path: str
    target: str  # or, of new rows, any column by which to find the header
    ignore: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    group: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    dates: Literal["day-first", "month-first"] | None = None
    time: str | None = None
    outliers: Literal["set-aside", "keep"] = "set-aside"
    keep: tuple[str, ...] = ()
    loss: Literal["squared", "logistic"] | None = None
    positive: str | None = None
    # Of rows to predict, all of which are wanted, and which likely resemble the training file.
    every_row: bool = False
    usual_encoding: str | None = None
    usual_letters: str = ""
    usual_delimiter: str | None = None
    numbered_levels: tuple[str, ...] = ()  # categories that are to be spelled as numbers


@dataclass(frozen=True)
class Method:
    folds: int
    repeats: int
    alpha: float | None = None  # fixed for both penalties, or None to validate
    l1_ratio: float = 1.0
    chooses_minimum: bool = False


def check_size(rows: int, terms: int, advice: str = "") -> None:
    for size, limit, unit in (
        (terms, MOST_TERMS, "columns"),
        (rows * terms, MOST_CELLS, "cells"),
        (rows * terms * min(rows, terms), MOST_WORK, "for rows × columns × the smaller of the two"),
    ):
        if size > limit:
            raise Refusal(
                f"with {rows:,} rows and {terms:,} columns "
                f"it is over the limit of {limit:,} {unit}{advice}"
            )
