"""Set aside the far values that nothing bears out, since one typed 9999 would decide every fit."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.encoding.corroboration import Corroboration
from whyzero.tables.encoding.far_values import GAP, codes_beside_two_answers, far_cells, is_code
from whyzero.tables.encoding.terms import Column, term_matrix
from whyzero.tables.notes import Note, first_few, note
from whyzero.tables.reading.columns import Category, Contents, Quantity
from whyzero.tables.reading.dates import spelled_day
from whyzero.tables.reading.grid import Grid

MAX_NAMED = 5
FATES = ("left out", "emptied", "fitted")


class FarCells(NamedTuple):
    column: Quantity
    far: Flags
    outliers: Flags  # those of the far cells that are set aside


def _as_rates(counts: Quantity, exposure: Floats, far: Flags) -> tuple[Quantity, Flags]:
    """The counts at the mean exposure, and the far ones that a large exposure does not explain."""
    rates = counts.values * (exposure.mean() / exposure)
    usual = rates[~far]
    far = far & ((rates < usual.min()) | (rates > usual.max() + GAP * np.ptp(usual)))
    codes = [value for value in np.unique(counts.values[far]).tolist() if is_code(value)]
    is_coded = far & np.isin(counts.values, codes)  # A code is known by its digits.
    return Quantity(counts.spelling, np.where(is_coded, counts.values, rates)), far


def _by_class(matrix: Floats, codes: Ints, far: Mapping[int, Flags]) -> dict[int, Flags]:
    """A far value is data if it tells any class of the far rows from the rest."""
    found, no_rows = dict(far), np.full(len(codes), False)
    for code in np.unique(codes[np.any([no_rows, *far.values()], axis=0)]):
        table = Corroboration(matrix.copy(), 1.0 * (codes == code), far, no_rows)
        found = {place: found[place] & cells for place, cells in table.feature_outliers().items()}
    return found


def _judged(
    contents: Contents,
    target: str,
    far: Mapping[str, Flags],
    columns: list[Column],
    are_codes: bool,
    loss: str | None,
) -> dict[str, Flags]:
    """The outliers among the far cells, by column. `are_codes` is of the far targets."""
    content = contents[target]
    response = content.values if isinstance(content, Quantity) else content.codes.astype(float)
    matrix, _ = term_matrix(columns, contents, len(response))
    places = {c.name: c.terms[c.name] for c in columns if c.name in far and c.terms}
    far_targets = far.get(target, np.full(len(response), False))
    by_place = {place: far[name] for name, place in places.items()}
    if isinstance(content, Category) and len(content.levels) > 2:
        by_place = _by_class(matrix, content.codes, by_place)
        return {name: by_place[place] for name, place in places.items()}
    table = Corroboration(matrix, response, by_place, far_targets)
    by_place = table.feature_outliers()
    found = {name: by_place[place] for name, place in places.items()}
    if target in far:
        empty_terms = [c.place_of_empties for c in columns if c.place_of_empties is not None]
        found[target] = table.target_outliers(by_place, empty_terms, are_codes, loss == "poisson")
    return found


def _notes(found: Mapping[str, FarCells], target: str, row_numbers: Ints) -> list[Note]:
    """One for each of the first few values. Those that change the table most come first."""
    lines = []
    for name, (column, far, outliers) in found.items():
        for value in np.unique(column.values[far]).tolist():
            rows = np.flatnonzero(far & (column.values == value))
            row, more = int(rows[0]), len(np.unique(row_numbers[rows])) - 1
            fate = 2 if not outliers[row] else 0 if name == target else 1
            spelled = spelled_day(value) if column.kind == "date" else f"{value:.12g}"
            values = {"column": name, "value": spelled, "more": more, "fate": FATES[fate]}
            lines.append((fate, row, name, note("far_value", row=int(row_numbers[row]), **values)))
    notes = [line[-1] for line in sorted(lines)[:MAX_NAMED]]

    def in_the_file(cells: Flags) -> int:
        return len(np.unique(row_numbers[cells]))

    left_out = in_the_file(found[target].outliers) if target in found else 0
    emptied = sum(in_the_file(each.outliers) for each in found.values()) - left_out
    if len(lines) > MAX_NAMED:
        count = sum(in_the_file(each.far) for each in found.values())
        notes.append(note("far_values", count=count, emptied=emptied, left_out=left_out))
    return [*notes, note("outliers_can_be_kept")] if emptied or left_out else notes


def _codes(values: Floats) -> str:
    return first_few(f"{code:.12g}" for code in np.unique(values))


def _on_coded_answers(target: str, found: FarCells, loss: str | None, row_numbers: Ints) -> Note:
    """Their rows are left out. If the features predict them, only the user knows what they are."""
    values, predicted = found.column.values, found.far & ~found.outliers
    if predicted.any() and loss is None:
        raise Refusal(
            f"the target {target!r} has two small values, and {_codes(values[predicted])} where "
            "the other columns predict it. If that is a code for no answer, set loss to logistic. "
            "If it is an amount, set loss to squared"
        )
    rows = np.unique(row_numbers[found.far])
    return note(
        "coded_target", codes=_codes(values[found.far]), count=len(rows), rows=first_few(rows)
    )


def set_aside(
    contents: Contents,
    target: str,
    loss: str | None,
    exposure: Floats | None,
    columns: Callable[[], list[Column]],
    grid: Grid,
) -> tuple[Flags, dict[str, list[float]]]:
    """Empty the features' outliers. Returns the rows that stay, and each feature's outliers.

    A row goes only if its target is one. `columns` gives the features of the table as it stands.
    """
    numbers = {name: each for name, each in contents.items() if isinstance(each, Quantity)}
    far = {
        name: far_cells(each.values, with_short_codes=name != target and each.kind == "number")
        for name, each in numbers.items()
    }
    response = contents[target]
    if exposure is not None and target in numbers:
        response, far[target] = _as_rates(numbers[target], exposure, far[target])
    is_a_number = target in numbers and numbers[target].kind == "number"
    could_be_coded = is_a_number and loss in (None, "logistic")
    coded = codes_beside_two_answers(numbers[target].values) if could_be_coded else np.False_
    far |= {target: np.asarray(coded)} if (are_codes := bool(coded.any())) else {}
    far = {name: cells for name, cells in far.items() if cells.any()}
    outliers = (
        _judged(contents | {target: response}, target, far, columns(), are_codes, loss)
        if far
        else {}
    )
    found = {name: FarCells(numbers[name], far[name], cells) for name, cells in outliers.items()}

    stays = ~outliers.pop(target, np.full(len(grid.row_numbers), False))
    if are_codes:
        grid.notes.append(_on_coded_answers(target, found.pop(target), loss, grid.row_numbers))
        stays = ~far[target]
    for name, cells in outliers.items():
        found[name] = FarCells(numbers[name], far[name] & stays, cells & stays)
        values = np.where(cells, np.nan, numbers[name].values)
        contents[name] = Quantity(numbers[name].spelling, values)
    grid.notes.extend(_notes(found, target, grid.row_numbers))
    return stays, {n: np.unique(numbers[n].values[cells]).tolist() for n, cells in outliers.items()}
