"""What a table's page and the terminal say, from the files of its folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from whyzero.pipeline.pairs import Pair, by_penalty
from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import Table, parse_table
from whyzero.tables.plan import RESULT_FILES
from whyzero.tables.settings import TablesSettings

VERDICTS = ("kept", "interchangeable", "unstable", "dropped", "excluded")
UNPENALISED = 2  # its row among the held-out errors
TOO_GOOD = 0.999  # an AUC
MOST_ROWS = 40  # of one verdict, on the page
MOST_CATEGORIES, MOST_LEVELS = 8, 12  # whose levels are on the page, and of each


@dataclass(frozen=True)
class Feature:
    name: str
    verdict: str
    zero_frequency: float
    reason: str
    copy_of: str
    joint_verdict: str
    partner: str
    correlation: float
    terms: int
    empty_cells: int
    read_as: str
    levels: int
    pooled_levels: int
    likely_cause: str
    term: str  # if it has just one
    coefficients: Pair[float] | None  # of that term


@dataclass(frozen=True)
class TableFacts:
    name: str
    is_example: bool
    about: dict[str, Any]  # summary.json
    by_verdict: dict[str, list[Feature]]  # the largest effect first
    copies: dict[str, list[str]]  # by their joint verdict
    shown: list[Feature]
    columns: int
    levels: dict[str, list[SimpleNamespace]]  # that L1 uses, of the leading categories
    alphas: Pair[SimpleNamespace]
    still_falling: list[str]  # the penalties whose error is lowest at their weakest alpha
    held_out: list[SimpleNamespace]
    unpenalised_is_best: bool
    gives_the_class_away: str  # the leading column, if the classes are all but perfectly told apart
    paths_drawn: int
    kept_shares: tuple[float, float]  # by L2, of the steepest direction and the flattest
    flat_directions: int


def _features(features: Table, coefficients: Table) -> list[Feature]:
    terms = [*coefficients[1:]]
    by_term = {row.term: row for row in terms}
    found = []
    for row in features[np.argsort(-features.effect, kind="stable")]:
        own = by_term.get(row.feature) if row.terms == 1 else None
        if row.terms == 1 and own is None:
            own = next(term for term in terms if term.term.startswith(f"{row.feature}="))
        cells = {key: value for key, value in vars(row).items() if key not in ("feature", "effect")}
        weights = Pair(own.l1, own.l2) if own else None
        found.append(
            Feature(row.feature, term=own.term if own else "", coefficients=weights, **cells)
        )
    return found


def _used_levels(features: list[Feature], levels: Table) -> dict[str, list[SimpleNamespace]]:
    """Of a category with many, the ones most often used. The highest comes first."""
    used = levels[levels.l1 != 0]
    found: dict[str, list[SimpleNamespace]] = {}
    for feature in (each for each in features if each.terms > 1):
        own = sorted(used.where(feature=feature.name), key=lambda row: -row.used_share)
        if own and len(found) < MOST_CATEGORIES:
            found[feature.name] = sorted(own[:MOST_LEVELS], key=lambda row: -row.l1)
    return found


def read_results(folder: Path) -> dict[str, str]:
    paths = (folder / name for name in RESULT_FILES)
    return {path.name: path.read_text("utf-8-sig", "replace") for path in paths if path.is_file()}


def table_facts(files: Mapping[str, str], name: str = "", is_example: bool = False) -> TableFacts:
    def table(stem: str) -> Table:
        return parse_table(files[f"{stem}.csv"])

    about = json.loads(files["summary.json"])
    features = _features(table("features"), table("coefficients"))
    by_verdict = {
        verdict: [row for row in features if row.verdict == verdict] for verdict in VERDICTS
    }
    copies: dict[str, list[str]] = {}
    for row in by_verdict["interchangeable"]:
        copies.setdefault(row.joint_verdict, []).append(row.name)
    shown = []
    for verdict, rows in by_verdict.items():
        in_full = verdict in ("kept", "excluded") or len(features) <= 2 * MOST_ROWS
        shown += rows[: MOST_ROWS if in_full else MOST_ROWS // 2]
    alphas, held_out, kept = table("alphas"), table("held_out"), table("spectrum").kept_share
    validation = table("validation")
    is_too_good = about["loss"] == "logistic" and held_out.auc[0] > TOO_GOOD
    return TableFacts(
        name=name,
        is_example=is_example,
        about=about,
        by_verdict=by_verdict,
        copies=copies,
        shown=shown,
        columns=len(features),
        levels=_used_levels(features, table("levels")),
        alphas=by_penalty(lambda name: alphas.first(penalty=name)),
        still_falling=[
            row.penalty.upper()
            for row in alphas
            if row.minimum <= validation.where(penalty=row.penalty).alpha.min()
        ],
        held_out=[*held_out],
        unpenalised_is_best=held_out.error.argmin() == UNPENALISED,
        gives_the_class_away=features[0].name if is_too_good else "",
        paths_drawn=len(set(table("paths").term)),
        kept_shares=(kept.max(initial=0), kept.min(initial=1)),
        flat_directions=about["terms"] - len(kept),
    )


def facts(settings: Settings, results: Path) -> list[TableFacts]:
    files = settings.of(TablesSettings).files
    return [
        table_facts(read_results(results / "tables" / file.name), file.name, bool(file.example))
        for file in files
    ]
