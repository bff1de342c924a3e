"""Set aside the far values that nothing bears out, since one typed 9999 would decide every fit."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.tables.corroboration import Corroboration
from whyzero.tables.far_values import codes_beside_two_answers, far_cells
from whyzero.tables.reading.columns import Category, Contents, Quantity
from whyzero.tables.terms import Column, term_matrix

MOST_NAMED = 5
EMPTIED, LEFT_OUT = "It is taken as empty.", "The row is left out."
FITTED = "The other columns bear it out, so it is fitted as it is."


class FarCells(NamedTuple):
    values: Floats  # the whole column
    far: Flags
    outliers: Flags  # those of the far cells that are set aside


def _judged(
    contents: Contents, target: str, far: Mapping[str, Flags], columns: list[Column]
) -> dict[str, Flags]:
    """The outliers among the far cells, by column."""
    content = contents[target]
    response = content.values if isinstance(content, Quantity) else content.codes.astype(float)
    matrix, _ = term_matrix(columns, contents, len(response))
    places = {
        each.name: each.terms[each.name] for each in columns if each.name in far and each.terms
    }
    far_targets = far.get(target, np.full(len(response), False))
    table = Corroboration(
        matrix, response, {place: far[name] for name, place in places.items()}, far_targets
    )
    by_place = table.feature_outliers()
    found = {name: by_place[place] for name, place in places.items()}
    if target in far:
        with_empties = (each for each in columns if each.empty_term in each.terms)
        empty_terms = np.array([each.terms[each.empty_term] for each in with_empties], np.int64)
        found[target] = table.target_outliers(by_place, empty_terms)
    return found


def _notes(found: Mapping[str, FarCells], target: str, row_numbers: Ints) -> list[str]:
    """A line for each of the first few values. Those that change the table most come first."""
    lines = []
    for name, (values, far, outliers) in found.items():
        for value in np.unique(values[far]).tolist():
            row, *more = np.flatnonzero(values == value).tolist()
            fate = FITTED if not outliers[row] else LEFT_OUT if name == target else EMPTIED
            also = f", here and in {len(more):,} more" if more else ""
            text = (
                f"Row {row_numbers[row]}, column {name}: {value:.12g} "
                f"lies far outside the rest of its column{also}. {fate}"
            )
            lines.append(([LEFT_OUT, EMPTIED, FITTED].index(fate), row, text))
    notes = [text for *_, text in sorted(lines)[:MOST_NAMED]]
    left_out = found[target].outliers.sum() if target in found else 0
    emptied = sum(each.outliers.sum() for each in found.values()) - left_out
    if len(lines) > MOST_NAMED:
        notes.append(
            f"Far cells in all: {sum(each.far.sum() for each in found.values()):,}. "
            f"Taken as empty: {emptied:,}. Rows left out for their target: {left_out:,}."
        )
    if emptied or left_out:
        notes.append("To fit every cell as it is, set outliers to keep.")
    return notes


def rows_with_an_answer(content: Quantity | Category, row_numbers: Ints, notes: list[str]) -> Flags:
    """All, unless the target is a yes or no with some codes such as 9. Those are noted."""
    if not isinstance(content, Quantity) or content.kind != "number":
        return np.full(len(row_numbers), True)
    coded = codes_beside_two_answers(content.values)
    if coded.any():
        codes = ", ".join(f"{code:.12g}" for code in np.unique(content.values[coded]))
        rows = ", ".join(map(str, row_numbers[coded][:8])) + ", …" * int(coded.sum() > 8)
        notes.append(
            f"The target is read as a yes or no, with {codes} as a code for no answer. "
            f"Rows with such a code, which are left out: {coded.sum():,} (rows {rows}). "
            "To fit the target as a number, set loss to squared."
        )
    return ~coded


def set_aside(
    contents: Contents,
    target: str,
    columns: Callable[[], list[Column]],
    row_numbers: Ints,
    notes: list[str],
) -> tuple[Flags, dict[str, list[float]]]:
    """Empty the features' outliers. Returns the rows that stay, and each feature's outliers.

    A row goes only if its target is one. `columns` gives the features of the table as it stands.
    """
    numbers = {
        name: each.values
        for name, each in contents.items()
        if isinstance(each, Quantity) and each.kind != "date"
    }
    far = {name: far_cells(values, name != target) for name, values in numbers.items()}
    far = {name: cells for name, cells in far.items() if cells.any()}
    outliers = _judged(contents, target, far, columns()) if far else {}
    found = {name: FarCells(numbers[name], far[name], cells) for name, cells in outliers.items()}
    notes += _notes(found, target, row_numbers)
    stays = ~outliers.pop(target, np.full(len(row_numbers), False))
    for name, cells in outliers.items():
        if isinstance(content := contents[name], Quantity):
            contents[name] = Quantity(content.spelling, np.where(cells, np.nan, content.values))
    return stays, {
        name: np.unique(numbers[name][cells]).tolist() for name, cells in outliers.items()
    }
