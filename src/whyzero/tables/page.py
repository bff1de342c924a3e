"""One table's own page, and its verdicts for a terminal or a notebook."""

from dataclasses import replace
from pathlib import Path

from whyzero.pipeline.functions import WORKFLOW
from whyzero.report.page import Page
from whyzero.tables.facts import table_facts
from whyzero.tables.plan import table_figures
from whyzero.tables.result import Result


class TablePage:
    def __init__(self, result: Result, sources: Path = WORKFLOW / "report") -> None:
        self.facts, self.sources = table_facts(result), sources

    @property
    def _words(self) -> Page:
        return Page(self.sources, Path(), Path(), {}, {})

    def write(self, results: Path, name: str, has_selection: bool) -> None:
        """Beside the table's figures. The flag is of a report two folders up."""
        from whyzero.report.redrawing import for_a_page  # Matplotlib is slow to import.

        figures, path = table_figures(name), results / "tables" / name / "report.html"
        page = Page(
            self.sources, results, path, figures, for_a_page(figures, results, self.sources)
        )
        page.write("table.md", table=replace(self.facts, name=name), has_selection=has_selection)

    def lines(self) -> list[str]:
        return self._words.lines("terminal.txt", table=self.facts)

    def for_a_notebook(self) -> str:
        return self._words.fragment("notebook.md", table=self.facts)
