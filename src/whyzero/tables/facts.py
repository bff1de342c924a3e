"""What a table's page and the terminal say, from the files of its folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from pandas import DataFrame

from whyzero.pipeline.pairs import Pair, by_penalty
from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import first, parse_table, records, where
from whyzero.tables.request import EMPTY_LEVEL, UNPENALISED
from whyzero.tables.settings import TablesSettings
from whyzero.tables.stored import read_results

VERDICTS = ("kept", "interchangeable", "unstable", "dropped", "excluded")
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
    term: str  # of a number's value, or the only one of a category
    coefficients: Pair[float] | None  # of that term
    when_empty: Pair[float] | None  # those of the term for a number's empty cells


@dataclass(frozen=True)
class TableFacts:
    name: str
    is_example: bool
    about: dict[str, Any]  # summary.json
    is_of_changes: bool  # whether it is a series that was fitted in its changes from row to row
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


def _features(features: DataFrame, coefficients: DataFrame) -> list[Feature]:
    terms = records(coefficients)[1:]
    by_term = {row.term: row for row in terms}
    found = []
    for row in records(features.iloc[np.argsort(-features.effect, kind="stable")]):
        is_quantity = row.terms > 0 and row.read_as != "category"
        own = by_term[row.feature] if is_quantity else None
        empty = by_term[f"{row.feature}={EMPTY_LEVEL}"] if is_quantity and row.terms > 1 else None
        if row.terms == 1 and own is None:
            own = next(term for term in terms if term.term.startswith(f"{row.feature}="))
        cells = {key: value for key, value in vars(row).items() if key not in ("feature", "effect")}
        for key, term in (("coefficients", own), ("when_empty", empty)):
            cells[key] = Pair(term.l1, term.l2) if term else None
        found.append(Feature(row.feature, term=own.term if own else "", **cells))
    return found


def _used_levels(features: list[Feature], levels: DataFrame) -> dict[str, list[SimpleNamespace]]:
    """Of a category with many, the ones most often used. The highest comes first."""
    used = levels[levels.l1 != 0]
    found: dict[str, list[SimpleNamespace]] = {}
    for feature in (each for each in features if each.terms > 1 and each.levels):
        own = sorted(records(where(used, feature=feature.name)), key=lambda row: -row.used_share)
        if own and len(found) < MOST_CATEGORIES:
            found[feature.name] = sorted(own[:MOST_LEVELS], key=lambda row: -row.l1)
    return found


def _held_out(stored: DataFrame, is_of_changes: bool) -> DataFrame:
    """Results of format 2 have only the error in a series' changes, under the plain names."""
    if not is_of_changes or "step_error" in stored.columns:
        return stored
    unknown = dict.fromkeys(("error", "standard_error", "explained"), np.full(len(stored), np.nan))
    steps = {"step_error": stored.error, "step_explained": stored.explained}
    return stored.assign(**unknown, **steps)


def table_facts(files: Mapping[str, str], name: str = "", is_example: bool = False) -> TableFacts:
    def table(stem: str) -> DataFrame:
        return parse_table(files[f"{stem}.csv"])

    about = {"counters": []} | json.loads(files["summary.json"])
    is_of_changes = bool(about["series"]) and about["loss"] == "squared"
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
    alphas, kept = table("alphas"), table("spectrum").kept_share.to_numpy()
    held_out = _held_out(table("held_out"), is_of_changes)
    validation = table("validation")
    is_too_good = about["loss"] == "logistic" and held_out.auc[0] > TOO_GOOD
    return TableFacts(
        name=name,
        is_example=is_example,
        about=about,
        is_of_changes=is_of_changes,
        by_verdict=by_verdict,
        copies=copies,
        shown=shown,
        columns=len(features),
        levels=_used_levels(features, table("levels")),
        alphas=by_penalty(lambda name: first(alphas, penalty=name)),
        still_falling=[
            row.penalty.upper()
            for row in records(alphas)
            if row.minimum <= where(validation, penalty=row.penalty).alpha.min()
        ],
        held_out=records(held_out),
        unpenalised_is_best=not is_of_changes and np.nanargmin(held_out.error) == UNPENALISED,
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
