"""One table's own page."""

from pathlib import Path

from whyzero.report.page import Page
from whyzero.tables.facts import table_facts
from whyzero.tables.plan import table_figures


def write_page(sources: Path, results: Path, name: str) -> None:
    folder = results / "tables" / name
    page = Page(sources, results, folder / "report.html", table_figures(name))
    page.write("table.md", table=table_facts(folder))
