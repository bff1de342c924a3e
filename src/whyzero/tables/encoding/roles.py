"""What the options make of each column."""

from typing import NamedTuple

from whyzero.errors import Refusal
from whyzero.tables.encoding.timelines import FILE_ORDER
from whyzero.tables.reading.grid import Grid, find_name, loose
from whyzero.tables.request import Request


class Roles(NamedTuple):
    target: str
    group: str | None
    time: str | None
    fold_ids: str | None
    forced: list[str]
    categories: set[str]
    aside: dict[str, str]  # the columns that are no features whatever they hold, with the reason

    def is_asked_for(self, name: str) -> bool:
        return name in self.forced or name == self.time


def _time_column(grid: Grid, time: str | None) -> str | None:
    if time is not None and loose(time) == "rows" and "rows" not in map(loose, grid.columns):
        return FILE_ORDER
    return None if time is None else find_name(time, grid.columns)


def roles_of(grid: Grid, request: Request) -> Roles:
    def found(name: str) -> str:
        return find_name(name, grid.columns)

    target, time = found(request.target), _time_column(grid, request.time)
    group, fold_ids = (None if n is None else found(n) for n in (request.group, request.fold_ids))
    forced, categories = [*map(found, request.keep)], {*map(found, request.categories)}
    asked = dict.fromkeys(map(found, request.ignore), "ignored on request")
    asked |= {group: "it names the groups"} if group else {}
    asked |= {fold_ids: "it names the folds"} if fold_ids else {}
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
    return Roles(target, group, time, fold_ids, forced, categories, aside)
