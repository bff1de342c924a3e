"""One table's own page, and its verdicts for the terminal."""

from pathlib import Path

from whyzero.report.page import Page
from whyzero.tables.facts import table_facts
from whyzero.tables.plan import table_figures


def _page(sources: Path, results: Path, name: str) -> Page:
    return Page(sources, results, results / "tables" / name / "report.html", table_figures(name))


def write_page(sources: Path, results: Path, name: str) -> None:
    page = _page(sources, results, name)
    page.write("table.md", table=table_facts(page.path.parent))


def terminal_lines(sources: Path, results: Path, name: str) -> list[str]:
    page = _page(sources, results, name)
    return page.lines("terminal.txt", table=table_facts(page.path.parent))
