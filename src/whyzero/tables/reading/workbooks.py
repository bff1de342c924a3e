"""Read a sheet of a workbook. calamine gives the values; merges and formulas need the XML."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from whyzero.errors import Refusal
from whyzero.tables.notes import note
from whyzero.tables.reading.grid import (
    HEADER_SEARCH,
    UNCOMPUTED,
    Grid,
    StoredNumber,
    find_name,
    from_rows,
    header_rows,
    names_target,
)
from whyzero.tables.request import Request

Place = tuple[int, int]  # a row and a column, from 0
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
FORMULA_CELL = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^>]*)><f[ >/](?:(?!<v|</c>).)*(?:<v>([^<]*))?', re.DOTALL
)


def _spelled(cell: object, request: Request) -> str:
    if isinstance(cell, float):
        return StoredNumber(repr(cell).removesuffix(".0").replace(".", request.decimal or "."))
    return "" if cell is None else str(cell)


def _ods_merges(path: Path, sheet: str) -> Iterator[tuple[Place, Place]]:
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    tables = (
        ElementTree.fromstring(content).iter(f"{ODS}table") if b"rows-spanned" in content else ()
    )
    for table in (table for table in tables if table.get(f"{ODS}name") == sheet):
        top = 0
        for row in table.iter(f"{ODS}table-row"):
            left = 0
            for cell in row:
                down, across = (
                    int(cell.get(f"{ODS}number-{way}-spanned", 1)) for way in ("rows", "columns")
                )
                if down > 1:
                    yield (top, left), (top + down - 1, left + across - 1)
                left += int(cell.get(f"{ODS}number-columns-repeated", 1))
            top += int(row.get(f"{ODS}number-rows-repeated", 1))


def _uncomputed(path: Path, sheet: str) -> Iterator[Place]:
    """A program that writes formulas gives no values, or gives 0 and asks for a recount."""
    with zipfile.ZipFile(path) as archive:
        book = archive.read("xl/workbook.xml")
        [entry] = (
            each
            for each in ElementTree.fromstring(book).findall(".//{*}sheet")
            if each.get("name") == sheet
        )
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        [part] = (
            str(link.get("Target"))
            for link in links
            if link.get("Id") in [value for key, value in entry.items() if key.endswith("}id")]
        )
        content = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
    formulas = FORMULA_CELL.findall(content) if b"<f" in content else []
    zeros_stand_in = b"fullCalcOnLoad" in book and all(
        value in (b"", b"0") for *_, value in formulas
    )
    for letters, row, attributes, value in formulas:
        if zeros_stand_in or not (value or b't="str"' in attributes):
            column = sum(
                (letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1])
            )
            yield int(row) - 1, column - 1


def _cells(book: CalamineWorkbook, path: Path, name: str, request: Request) -> Iterator[list[str]]:
    suffix = path.suffix.lower()
    sheet = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
    cells = sheet.to_python(skip_empty_area=False)
    for row, column in _uncomputed(path, name) if suffix in (".xlsx", ".xlsm") else ():
        if row < len(cells) and column < len(cells[row]):
            cells[row][column] = UNCOMPUTED
    # A cell merged down a column holds for all its rows, unless it is the header's.
    for (top, left), (bottom, right) in (
        _ods_merges(path, name) if suffix == ".ods" else sheet.merged_cell_ranges or ()
    ):
        in_a_column = left == right and top < len(cells) and left < len(cells[top])
        if in_a_column and not names_target([*map(str, cells[top])], request.target):
            for below in cells[top + 1 : bottom + 1]:
                below[left] = cells[top][left]
    return ([_spelled(cell, request) for cell in row] for row in cells)


def read_workbook(path: Path, request: Request) -> Grid:
    book = CalamineWorkbook.from_path(path)
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    hidden = [each.name for each in sheets if each.visible != SheetVisibleEnum.Visible]
    names = [each.name for each in sheets if each.name not in hidden] or hidden

    def promise(name: str) -> tuple[bool, int]:
        """Whether the target is in a possible header; then, whether in the first, or the width."""
        top = [*islice(_cells(book, path, name, request), HEADER_SEARCH)]
        naming = [names_target(top[place], request.target) for place in header_rows(top)]
        return (True, naming[0]) if any(naming) else (False, max(map(len, top), default=0))

    if request.sheet is not None:
        names = [find_name(request.sheet, book.sheet_names, "sheet")]
    elif len(sheets) > 1:
        promises = {name: promise(name) for name in names}
        best = max(promises.values())
        names = [name for name in names if promises[name] == best]
        if len(names) > 1 and best[0]:
            raise Refusal(
                f"the sheets {', '.join(map(repr, names))} all have that target; choose a sheet"
            )
        if not best[0] and (unseen := [name for name in hidden if promise(name)[0]]):
            raise Refusal(
                f"only the hidden sheet {unseen[0]!r} has that target; "
                "name it as the sheet to use it"
            )
    grid = from_rows(_cells(book, path, names[0], request), request)
    return (
        replace(grid, notes=[note("sheet", name=names[0]), *grid.notes])
        if len(sheets) > 1
        else grid
    )
