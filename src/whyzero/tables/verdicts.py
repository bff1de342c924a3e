"""One verdict for each column of the file, with its likely reason."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.pipeline.files import Row
from whyzero.solvers import Quadratic
from whyzero.tables.bends import LEAST_SHARE
from whyzero.tables.design import Design
from whyzero.tables.evidence import chance_of, chance_of_column, chance_of_labels
from whyzero.tables.fitting import Fit, Fitted
from whyzero.tables.serial import least_squares
from whyzero.tables.terms import Column

KEPT_AT_MOST, DROPPED_AT_LEAST = 0.2, 0.8
MOST_CHANCE = 0.005  # that an unrelated column does as well as one that is kept
LEAST_COVER = 0.3  # the correlation from which one column is said to stand in for another
NEAR_COPY = 0.8  # and that from which it is said to whatever its own pull
MOST_COPIES_NAMED = 5


def verdict(is_zero: bool, zero_frequency: float) -> str:
    if is_zero:
        return "dropped" if zero_frequency >= DROPPED_AT_LEAST else "unstable"
    return "kept" if zero_frequency <= KEPT_AT_MOST else "unstable"


def usual_use(halves: Floats) -> Flags:
    """For each term, whether each half uses it with the sign that it most often has."""
    signs = np.sign(halves)
    return np.asarray(signs * np.where(signs.sum(axis=0) < 0, -1, 1) > 0)


def zero_frequency(halves: Floats, has_levels: bool) -> float:
    """Among many levels, every half finds some to use. So a level counts only if it is the column's
    most used one, or if the other half of the split uses it too, with the same sign."""
    if not has_levels:
        return float(np.mean(~halves.any(axis=1)))
    usual = usual_use(halves)
    in_both = (halves[::2] * halves[1::2] > 0).any(axis=1).repeat(2)
    steadiest = usual[:, usual.sum(axis=0) == usual.sum(axis=0).max()]
    return float(np.mean(~(in_both[:, None] | steadiest), axis=0).min())


class Judge:
    """`alpha` is the pull that a term needs to enter, and `whiten` makes rows independent.

    The H of `correlations` has those of the terms, as they are reported.
    """

    def __init__(
        self,
        fit: Fit,
        fitted: Fitted,
        halves: Floats,
        alpha: float,
        whiten: Callable[[Floats], Floats],
        correlations: Quadratic,
    ) -> None:
        self.fit, self.halves, self.alpha, self.whiten = fit, halves, alpha, whiten
        [self.weights], self.design = fitted.weights, fit.design
        [self.scores], design = fit.scores(fitted, fit.sample.rows), fit.design
        self.owners = {
            place: column.name for column in design.columns for place in column.terms.values()
        }
        self.empty_terms = {
            column.name: column.terms[column.empty_term]
            for column in design.columns
            if column.kind != "category" and column.empty_term in column.terms
        }
        self.correlations, self.used = correlations, np.flatnonzero(self.weights)
        self.with_used = self._correlations_of(self.used)

    def _correlations_of(self, terms: Ints) -> Floats:
        """With all terms. Being empty in the same rows is no correlation of the values."""
        found, empty = self.correlations.rows(terms), [*self.empty_terms.values()]
        found[:, empty] = found[np.isin(terms, empty)] = 0
        return found

    def _empty_alike(self, column: Column) -> str:
        """A column that is empty in just the same rows, or nothing."""
        leaders = self.fit.copies.leaders
        own = leaders[self.empty_terms[column.name]]
        alike = (name for name, place in self.empty_terms.items() if leaders[place] == own)
        return min((name for name in alike if name != column.name), default="")

    def _closest(self, column: Column, apart: list[int]) -> tuple[str, float]:
        """The column most strongly correlated with this one, the terms `apart` aside."""
        correlations = self._correlations_of(np.array([*column.terms.values()]))
        correlations[:, apart] = 0
        own, other = np.unravel_index(np.abs(correlations).round(9).argmax(), correlations.shape)
        strongest = float(correlations[own, other])
        return (self.owners[int(other)], strongest) if abs(strongest) > 1e-9 else ("", np.nan)

    def _cover(self, column: Column) -> tuple[str, float] | None:
        """Alone, a column enters if its pull is over alpha. Which term takes most of that?"""
        places, pull = np.array([*column.terms.values()]), self.fit.first_pull
        with_own = self.with_used[:, places]
        if np.abs(with_own).max(initial=0) >= NEAR_COPY:
            used, own = np.unravel_index(np.abs(with_own).argmax(), with_own.shape)
            return self.owners[int(self.used[used])], float(with_own[used, own])
        term = places[np.abs(pull[places]).argmax()]
        correlations = self.with_used[:, term]
        taken = (
            correlations
            * self.weights[self.used]
            * np.sign(pull[term])
            * (np.abs(correlations) >= LEAST_COVER)
        )
        if abs(pull[term]) <= self.alpha or not (taken > 0).any():
            return None
        return self.owners[int(self.used[taken.argmax()])], float(correlations[taken.argmax()])

    @cached_property
    def _shares_left(self) -> Floats:
        """How much each term would explain of what least squares on the used ones leaves."""
        loss, variance = self.fit.loss, self.fit.deviation**2
        with_used, pull = loss.rows(self.used), loss.pull[0]
        inverse = np.linalg.pinv(with_used[:, self.used], 1e-10, hermitian=True)
        slopes = inverse @ pull[self.used]
        left = variance - slopes @ pull[self.used]
        room = loss.roots[0] ** 2 - np.einsum("ij,ij->j", with_used, inverse @ with_used)
        is_open = (room > 1e-6) & (left > 1e-9 * variance)
        return np.asarray((pull - slopes @ with_used) ** 2 / np.where(is_open, room * left, np.inf))

    def _would_add_much(self, column: Column) -> bool:
        """Validation can choose a penalty that keeps even a strong effect out."""
        share = min(self._shares_left[[*column.terms.values()]].max(), 1.0)
        spare_rows = len(self.scores) - len(self.used)
        # Among thousands of terms, some would pass a test that each took alone.
        level = MOST_CHANCE / len(self.weights)
        return bool(share >= LEAST_SHARE and chance_of(share, 1, spare_rows) < level)

    def _could_be_chance(self, column: Column, with_copies: list[int]) -> bool:
        """At a small alpha, or among many levels, L1 uses even an unrelated column steadily."""
        own = self.fit.standardised(np.array(with_copies)) @ self.weights[with_copies]
        others = self.scores - own
        if np.isin(self.used, with_copies).all():  # Then all that is left is rounding.
            others[:] = others[0]
        left_over = self.design.target - self.fit.expected(others)
        # L1 shrinks a trend, and anything that drifts would seem to explain the rest of it.
        if self.design.trend and self.design.trend != column.name:
            trend = [place for place, owner in self.owners.items() if owner == self.design.trend]
            times = self.fit.standardised(np.array(trend))
            left_over = left_over - times @ least_squares(times, left_over)
        places = np.array([*column.terms.values()])
        terms = self.fit.standardised(places)
        if chance_of_column(self.whiten(terms), self.whiten(left_over)) > MOST_CHANCE:
            return True
        leading, labels = int(np.abs(self.weights[places]).argmax()), self.design.target
        return (
            self.design.is_logistic
            and chance_of_labels(terms, leading, others, labels) > MOST_CHANCE
        )

    def _judged(
        self, column: Column, together: list[Column], shares_a_term: bool
    ) -> dict[str, object]:
        places = [place for member in together for place in member.terms.values()]
        frequency = zero_frequency(self.halves[:, places], has_levels=len(column.terms) > 1)
        judged, cause = verdict(not self.weights[places].any(), frequency), ""
        row: dict[str, object] = {}
        if column.is_forced:
            judged, cause = "kept", "forced"
        elif judged == "kept" and self._could_be_chance(column, places):
            judged, cause = "unstable", "chance"
        elif judged == "kept" and column.name in self.empty_terms:
            if not self.weights[column.terms[column.name]]:
                cause, row["partner"] = "empty", self._empty_alike(column)
        elif judged == "dropped":
            cover = self._cover(column)
            cause = "covered" if cover else "penalty" if self._would_add_much(column) else "weak"
            if cover:
                row["partner"], row["correlation"] = cover
        elif not self.weights[places].any() and self._would_add_much(column):
            cause = "penalty"
        if not row and (judged == "unstable" or shares_a_term):
            row["partner"], row["correlation"] = self._closest(column, places)
        effect = np.abs(self.weights[[*column.terms.values()]]).max()
        row |= {
            "verdict": judged,
            "zero_frequency": frequency,
            "effect": effect,
            "likely_cause": cause,
        }
        if copies := sorted(member.name for member in together if member is not column):
            named = copies[:MOST_COPIES_NAMED] + (["..."] if copies[MOST_COPIES_NAMED:] else [])
            row |= {
                "verdict": "interchangeable",
                "copy_of": ", ".join(named),
                "joint_verdict": judged,
            }
        return row

    def feature_rows(self) -> Iterator[Row]:
        leaders, varies = self.fit.copies.leaders, np.isfinite(self.fit.scaling.scales)
        # With nothing of their own left, forced terms and their copies only look alike.
        is_spent = self.fit.forced.rest.roots[0] == 0
        leaders = np.where(is_spent, np.arange(len(leaders)), leaders)
        family_sizes = np.bincount(leaders)
        contents = {
            column.name: frozenset(
                leaders[place] for place in column.terms.values() if varies[place]
            )
            for column in self.design.columns
        }
        alike = defaultdict(list)
        for column in self.design.columns:
            alike[contents[column.name] or column.name].append(column)

        for column in self.design.columns:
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
                "read_as": column.kind,
                "levels": column.levels,
                "pooled_levels": column.pooled_levels,
                "likely_cause": "",
            }
            if own := contents[column.name]:
                together = alike[own]
                varying = sum(
                    varies[place] for member in together for place in member.terms.values()
                )
                row |= self._judged(column, together, family_sizes[[*own]].sum() > varying)
            elif not column.excluded:
                row["reason"] = "its changes do not vary. To compare whole series, ignore the time"
            yield row

    def level_rows(self, table: Design) -> Iterator[Row]:
        shares, slopes = (
            usual_use(self.halves).mean(axis=0),
            self.fit.scaling.unpooled(self.weights),
        )
        row_counts = np.ones(len(table.target)) @ table.matrix
        for column in (column for column in self.design.columns if column.kind == "category"):
            for term, place in column.terms.items():
                yield {
                    "feature": column.name,
                    "level": term.removeprefix(f"{column.name}="),
                    "rows": int(row_counts[place]),
                    "l1": slopes[place],
                    "used_share": shares[place],
                }
