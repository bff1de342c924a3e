"""The orders in which a table's rows may follow each other in time."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.reading.columns import Category, Quantity

FILE_ORDER = "the rows"
NEARLY_ALL = 0.98  # of the rows
MIN_LENGTH = 3  # the mean rows of a series that was not named by the user


@dataclass(frozen=True)
class Timeline:
    column: str
    is_given: bool
    series_column: str  # whose values each have a series of their own, or nothing
    times: Floats  # of each row
    later: Ints  # each row that has one before it in its series, in order of time
    earlier: Ints  # and that one

    @property
    def starts(self) -> Ints:
        return np.setdiff1d(self.earlier, self.later)


def timeline(
    column: str, times: Floats, series: Ints, series_column: str = "", is_given: bool = False
) -> Timeline:
    # Rows of one moment are shuffled, or a file sorted by its target would look like a series.
    dated = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(times)))
    order = dated[np.lexsort((times[dated], series[dated]))]
    follows = series[order[1:]] == series[order[:-1]]
    later, earlier = order[1:][follows], order[:-1][follows]
    by_time = np.argsort(times[later], kind="stable")
    return Timeline(column, is_given, series_column, times, later[by_time], earlier[by_time])


def _series(times: Floats, contents: Mapping[str, Quantity | Category]) -> tuple[str, Ints]:
    """Where times repeat, the column of fewest values that has no time twice for one value."""
    moments = np.unique(times, return_inverse=True)[1]
    best: tuple[str, Ints] = "", np.zeros(len(times), np.int64)
    fewest = len(times) / MIN_LENGTH
    for name in sorted(contents) if moments.max() + 1 < 0.9 * len(times) else ():
        content = contents[name]
        codes = (
            content.codes
            if isinstance(content, Category)
            else np.unique(content.values, return_inverse=True)[1]
        )
        count = codes.max() + 1
        # A few doubled rows do not spoil a panel.
        if count < fewest and len(np.unique(moments * count + codes)) >= NEARLY_ALL * len(times):
            best, fewest = (name, codes), count
    return best


def _are_the_series(groups: Ints, times: Floats) -> bool:
    """Whether groups share their times, and none has a time twice. Then nothing need be guessed."""
    moments = np.unique(times, return_inverse=True)[1]
    pairs = np.unique(moments * (groups.max() + 1) + groups)
    return bool(moments.max() + 1 < NEARLY_ALL * len(times) <= len(pairs))


def timelines(
    contents: Mapping[str, Quantity | Category], time: str | None, group: str | None, groups: Ints
) -> list[Timeline]:
    """That of the column `time`, or else one for each column of dates."""
    if time == FILE_ORDER:
        candidates = {time: np.arange(len(groups), dtype=np.float64)}
    elif time:
        if not isinstance(content := contents[time], Quantity):
            raise Refusal(
                f"the time column {time!r} holds neither dates nor numbers, "
                f"but {content.levels[-1]!r:.40}"
            )
        candidates = {time: content.values}
    else:
        candidates = {
            name: each.values
            for name, each in sorted(contents.items())
            if isinstance(each, Quantity)
            and each.kind == "date"
            and np.isnan(each.values).mean() < 0.1
        }
    found = []
    for column, times in candidates.items():
        if not (group and _are_the_series(groups, times)):
            name, series = _series(times, contents)
            found.append(timeline(column, times, series, name, bool(time)))
        if group:  # Each group may be a series, or groups may be stretches of one.
            found.append(timeline(column, times, groups, group, bool(time)))
    return found
