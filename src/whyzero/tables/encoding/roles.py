"""What the options make of each column."""

from typing import NamedTuple

from whyzero.errors import Refusal
from whyzero.tables.encoding.timelines import FILE_ORDER
from whyzero.tables.reading.grid import Grid, find_name, loose
from whyzero.tables.request import Request
from whyzero.tables.result import JOBS

AMOUNTS = ("weights", "counts", "exposure")  # the options that name a column of those


class Roles(NamedTuple):
    target: str
    group: str | None
    time: str | None
    fold_ids: str | None
    weights: str | None
    counts: str | None
    exposure: str | None
    forced: list[str]
    categories: set[str]
    aside: dict[str, str]  # the columns that are no features whatever they hold, with the reason

    def is_asked_for(self, name: str) -> bool:
        return name in self.forced or name == self.time


def _time_column(grid: Grid, time: str | None) -> str | None:
    if time is not None and loose(time) == "rows" and "rows" not in map(loose, grid.columns):
        return FILE_ORDER
    return None if time is None else find_name(time, grid.columns)


def _check_one_use(amounts: dict[str, str], others: dict[str, str | None]) -> None:
    """Each is the columns by their options."""
    for key, name in amounts.items():
        if rivals := [
            other for other, its in (others | amounts).items() if its == name and other != key
        ]:
            raise Refusal(f"{name!r} cannot be given both as {rivals[0]} and as {key}")


def roles_of(grid: Grid, request: Request) -> Roles:
    def found(name: str) -> str:
        return find_name(name, grid.columns)

    target, time = found(request.target), _time_column(grid, request.time)
    group, fold_ids = (None if n is None else found(n) for n in (request.group, request.fold_ids))
    forced, categories = [*map(found, request.keep)], {*map(found, request.categories)}
    asked = dict.fromkeys(map(found, request.ignore), "ignored on request")
    asked |= {group: JOBS["group"]} if group else {}
    asked |= {fold_ids: JOBS["fold_ids"]} if fold_ids else {}
    amounts = {key: found(n) for key in AMOUNTS if (n := getattr(request, key)) is not None}
    _check_one_use(amounts, {"target": target, "group": group, "fold_ids": fold_ids, "time": time})
    asked |= {name: JOBS[key] for key, name in amounts.items()}
    if time == FILE_ORDER and "counts" in amounts:
        raise Refusal("time cannot be the rows under counts, since a row's cases have no order")
    if target in asked:
        raise Refusal(f"the target {target!r} cannot also be ignored or name the groups or folds")
    if target == time:
        raise Refusal(f"the target {target!r} cannot also order the rows")
    if target in forced:
        raise Refusal(f"the target {target!r} cannot also be kept")
    labels = grid.index - {target, *forced, *categories}
    nested = [name for name, kind in grid.stored_kinds.items() if kind == "nested"]
    aside = dict.fromkeys(labels, "an identifier: it is the file's index")
    aside |= dict.fromkeys(nested, "each cell is a list, a record or raw bytes") | asked
    weights, counts, exposure = map(amounts.get, AMOUNTS)
    return Roles(
        target, group, time, fold_ids, weights, counts, exposure, forced, categories, aside
    )
