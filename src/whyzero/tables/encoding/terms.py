"""The terms that a column gives a regression, or the reason why it gives none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.problem import Pool
from whyzero.tables.limits import EMPTY_LEVEL, FEW_LEVELS, RARE_LEVELS, check_size
from whyzero.tables.reading.columns import Category, Quantity
from whyzero.tables.reading.spelling import Spelling

CONSTANT, CONSTANT_WHERE_FILLED = "constant", "constant wherever it is filled"
# Of a column with more than FEW_LEVELS, only the commonest levels get a term of their own.
MAX_LEVELS, MIN_ROWS = 100, 4
KEY_NAME = re.compile(
    r"id|index|row[ _.]?(names?|id|number)?|#|unnamed: \d+|\(column 1\)|.*[ _.]id", re.IGNORECASE
)
ROWS_AT_ONCE = 2000  # Writing a whole column at a time would miss the processor's cache.
MIN_EMPTY_CELLS = 2  # for a term of their own. What one row shows, no other can confirm.
NUMBERS_THE_ROWS = "an identifier: it numbers the rows"
WIDEST_GAPS = 3  # The mean step of a row counter from which rows were deleted.


@dataclass
class Column:
    name: str
    excluded: str = ""  # the reason
    empty_cells: int = 0
    terms: dict[str, int] = field(default_factory=dict)  # each term's place in the matrix
    kind: str = ""  # number, date, duration or category
    levels: int = 0
    pooled_levels: int = 0  # those that share the last term
    is_forced: bool = False  # never penalised
    # For reading new rows.
    spelling: Spelling | None = field(default=None, compare=False)
    outliers: list[float] = field(default_factory=list, compare=False)
    level_terms: dict[str, str | None] = field(default_factory=dict, compare=False)

    @property
    def empty_term(self) -> str:
        return f"{self.name}={EMPTY_LEVEL}"

    @property
    def place_of_empties(self) -> int | None:
        """That of the term for a number's empty cells."""
        return self.terms.get(self.empty_term) if self.spelling else None


def _counts_rows(name: str, values: Floats) -> bool:
    if (
        values[0] % 1
        or not (values == values.round()).all()
        or len(np.unique(values)) < len(values)
    ):
        return False
    steps = np.diff(values)
    counts_up = (
        (steps > 0).all()
        and steps.mean() <= WIDEST_GAPS
        and 0 <= values[0] <= 1 + 2 * (steps.max() - 1)
    )
    return bool(counts_up or KEY_NAME.fullmatch(name))


def is_constant(values: Floats) -> bool:
    return bool(np.ptp(values) <= 4 * np.spacing(np.abs(values).max()))


def quantity_column(
    name: str, quantity: Quantity, is_asked_for: bool, distinct_rows: Ints
) -> Column:
    """One that an option asks for is never taken for an identifier. Repeats cannot hide one."""
    values, kind = quantity.values, quantity.kind
    known = values[~np.isnan(values)]
    if len(known) == 0:
        return Column(name, "empty")
    empty_cells = len(values) - len(known)
    has_empty_term = min(empty_cells, len(known)) >= MIN_EMPTY_CELLS
    if is_constant(known) and not has_empty_term:
        return Column(name, CONSTANT_WHERE_FILLED if empty_cells else CONSTANT, kind=kind)
    if kind == "number" and not is_asked_for and _counts_rows(name, values[distinct_rows]):
        return Column(name, NUMBERS_THE_ROWS, kind=kind)
    column = Column(name, "", empty_cells, {name: 0}, kind, spelling=quantity.spelling)
    if has_empty_term:
        column.terms[column.empty_term] = 1
    return column


def _levels_with_a_term(text: Category) -> Ints:
    counts = np.bincount(text.codes, minlength=len(text.levels))
    if len(counts) <= FEW_LEVELS:
        return np.arange(1 if len(counts) == 2 else 0, len(counts))
    # Ties go to the first in the file, so that the spelling of the levels cannot matter.
    commonest = np.lexsort((np.unique(text.codes, return_index=True)[1], -counts))[:MAX_LEVELS]
    return np.sort(commonest[counts[commonest] >= MIN_ROWS])


def category_column(name: str, text: Category, distinct_rows: Ints) -> Column:
    count, own = len(text.levels), _levels_with_a_term(text)
    column = Column(name, kind="category", levels=count)
    if count < 2:
        column.excluded = CONSTANT
    elif count == len(distinct_rows):
        column.excluded = "an identifier: its text differs in every row"
    elif not len(own):
        column.excluded = "too many levels: none has enough rows for a term"
    else:
        column.terms = {
            f"{name}={text.levels[level] or EMPTY_LEVEL}": level for level in own.tolist()
        }
        column.empty_cells = int(np.count_nonzero(text.codes == 0)) if text.levels[0] == "" else 0
        if count > FEW_LEVELS:
            column.terms[f"{name}={RARE_LEVELS}"], column.pooled_levels = -1, count - len(own)
        by_code = {level: term for term, level in column.terms.items()}
        column.level_terms = {
            level: by_code.get(code, by_code.get(-1)) for code, level in enumerate(text.levels)
        }
    return column


def counted_terms(columns: list[Column]) -> tuple[int, str]:
    """How many count towards a limit, and a sentence on any column that has many."""
    widest = max(columns, key=lambda each: len(each.terms))
    advice = f". {widest.name!r} counts {len(widest.terms):,} times, for its levels"
    count = sum(1 if each.spelling else len(each.terms) for each in columns)
    return count, advice if len(widest.terms) > 2 else ""


def term_matrix(
    columns: list[Column], contents: Mapping[str, Quantity | Category], rows: int
) -> tuple[Floats, list[Pool]]:
    """Also turns each term's entry from its level into its place in the matrix."""
    check_size(rows, *counted_terms(columns))
    count = sum(len(each.terms) for each in columns)
    matrix, place, pools = np.empty((rows, count)), 0, []
    numbers: dict[int, Floats] = {}
    for column in sorted((each for each in columns if each.terms), key=lambda each: each.name):
        content, places = contents[column.name], np.arange(place, place + len(column.terms))
        if isinstance(content, Quantity):
            numbers[place] = content.values
            if column.empty_term in column.terms:
                numbers[place + 1] = np.isnan(content.values).astype(np.float64)
        else:
            levels = np.array([*column.terms.values()])
            codes = np.full(len(content.levels), len(levels) - 1 if levels[-1] < 0 else -1)
            codes[levels[levels >= 0]] = np.flatnonzero(levels >= 0)
            matrix[:, place : place + len(levels)] = codes[content.codes, None] == places - place
            if levels[-1] < 0:
                pools.append(Pool(places, codes[content.codes]))
        column.terms, place = (
            dict(zip(column.terms, places.tolist(), strict=True)),
            place + len(places),
        )
    for start in range(0, rows if numbers else 0, ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        matrix[part, [*numbers]] = np.transpose([values[part] for values in numbers.values()])
    return matrix, pools
