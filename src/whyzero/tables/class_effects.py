"""Which of several classes each term tells apart, as the page and the terminal show it."""

from typing import NamedTuple

from whyzero.pipeline.pairs import Pair
from whyzero.tables.result import CoefficientRow

MAX_TERMS = 30  # in the heat map


class Cell(NamedTuple):
    effect: float
    shade: float  # from 0, to 1 for the largest in the map


class Leaning(NamedTuple):
    """The classes whose L1 coefficient is over 0, and under it. The furthest come first."""

    term: str
    towards: list[str]
    away: list[str]


def _gap(values: list[float]) -> float:
    return max(values) - min(values)


class ClassEffects:
    """`coefficients` leaves out the intercepts. With no classes, a term has one row of them."""

    def __init__(self, coefficients: list[CoefficientRow]) -> None:
        self._rows: dict[str, list[CoefficientRow]] = {}
        for row in coefficients:
            self._rows.setdefault(row.term, []).append(row)

    def coefficients(self, term: str) -> Pair[float] | None:
        """Among classes, the highest less the lowest."""
        if (rows := self._rows.get(term)) is None:
            return None
        if rows[0].class_ is None:
            return Pair(rows[-1].l1, rows[-1].l2)
        return Pair(_gap([row.l1 for row in rows]), _gap([row.l2 for row in rows]))

    def _standardised(self, term: str) -> list[float]:
        """To fewer digits than are stored, so that a loaded fit has the same order."""
        return [float(f"{row.standardised_l1 or 0:.10g}") for row in self._rows[term]]

    def _used(self, terms: list[str]) -> list[str]:
        """The strongest first."""
        gaps = {term: _gap(self._standardised(term)) for term in terms if term in self._rows}
        return sorted((term for term, gap in gaps.items() if gap), key=lambda term: -gaps[term])

    def leaning(self, terms: list[str]) -> Leaning | None:
        """Of the strongest of a column's terms."""
        if not (used := self._used(terms)):
            return None
        labels = (str(row.class_) for row in self._rows[used[0]])
        pairs = sorted(
            zip(self._standardised(used[0]), labels, strict=True), key=lambda p: -abs(p[0])
        )
        towards = [label for effect, label in pairs if effect > 0]
        return Leaning(used[0], towards, [label for effect, label in pairs if effect < 0])

    def heat_map(self) -> dict[str, list[Cell]]:
        rows = {term: self._standardised(term) for term in self._used([*self._rows])[:MAX_TERMS]}
        largest = max((abs(effect) for row in rows.values() for effect in row), default=1)
        return {
            term: [Cell(effect, round(abs(effect) / largest, 2)) for effect in row]
            for term, row in rows.items()
        }
