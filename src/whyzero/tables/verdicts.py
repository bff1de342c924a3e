"""One verdict for each column of the file."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row
from whyzero.tables.design import Design
from whyzero.tables.fitting import Fit
from whyzero.tables.terms import Column

KEPT_AT_MOST, DROPPED_AT_LEAST = 0.2, 0.8
MOST_COPIES_NAMED = 5


def verdict(is_zero: bool, zero_frequency: float) -> str:
    if is_zero:
        return "dropped" if zero_frequency >= DROPPED_AT_LEAST else "unstable"
    return "kept" if zero_frequency <= KEPT_AT_MOST else "unstable"


def _closest(
    column: Column, apart: list[Column], owners: dict[int, str], fit: Fit
) -> tuple[str, float]:
    """The column, other than those `apart`, with the strongest correlation to this one."""
    correlations = fit.loss.rows(np.array([*column.terms.values()]))
    correlations[:, [place for other in apart for place in other.terms.values()]] = 0
    own, other = np.unravel_index(np.abs(correlations).round(9).argmax(), correlations.shape)
    strongest = float(correlations[own, other])
    return (owners[int(other)], strongest) if abs(strongest) > 1e-9 else ("", np.nan)


def feature_rows(design: Design, fit: Fit, weights: Floats, halves: Floats) -> Iterator[Row]:
    leaders = fit.copies.leaders
    family_sizes = np.bincount(leaders)
    owners = {place: column.name for column in design.columns for place in column.terms.values()}
    contents = {
        column.name: frozenset(leaders[[*column.terms.values()]]) for column in design.columns
    }
    alike = defaultdict(list)
    for column in design.columns:
        alike[contents[column.name]].append(column)

    for column in design.columns:
        row: dict[str, object] = {
            "feature": column.name,
            "verdict": "excluded",
            "zero_frequency": np.nan,
            "reason": column.excluded,
            "copy_of": "",
            "joint_verdict": "",
            "partner": "",
            "correlation": np.nan,
            "effect": np.nan,
            "terms": len(column.terms),
            "empty_cells": column.empty_cells,
        }
        if not column.excluded:
            together = alike[contents[column.name]]
            places = [place for member in together for place in member.terms.values()]
            frequency = float(np.mean(~halves[:, places].any(axis=1)))
            judged = verdict(not weights[places].any(), frequency)
            effect = np.abs(weights[[*column.terms.values()]]).max()
            row |= {"verdict": judged, "zero_frequency": frequency, "effect": effect}
            if copies := sorted(member.name for member in together if member is not column):
                named = ", ".join(copies[:MOST_COPIES_NAMED]) + ", ..." * (
                    len(copies) > MOST_COPIES_NAMED
                )
                row |= {"verdict": "interchangeable", "copy_of": named, "joint_verdict": judged}
            shares_a_term = family_sizes[[*contents[column.name]]].sum() > len(places)
            if judged == "unstable" or shares_a_term:
                row["partner"], row["correlation"] = _closest(column, together, owners, fit)
        yield row
