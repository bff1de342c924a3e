"""What a user should know of a table. `report/LANGUAGE/notes.md` words each kind, in a macro."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from whyzero.pipeline.functions import WORKFLOW
from whyzero.pipeline.phrases import ENGLISH

MAX_NAMED = 8


class Note(NamedTuple):
    kind: str
    values: dict[str, Any]  # the macro's arguments, as plain data


def note(kind: str, **values: object) -> Note:
    return Note(kind, values)


def first_few(items: Iterable[object]) -> str:
    every = [*map(str, items)]
    return ", ".join(every[:MAX_NAMED] + ["…"] * (len(every) > MAX_NAMED))


def quoted(cell: object) -> str:
    return f"{cell!r:.40}"


def in_english(notes: list[Note]) -> list[str]:
    """As plain text, without the cost of setting up a page."""
    if not notes:
        return []
    import jinja2

    environment = jinja2.Environment(comment_start_string="<#", comment_end_string="#>")
    environment.filters["whole"] = "{:,}".format
    source = (WORKFLOW / "report" / ENGLISH / "notes.md").read_text(encoding="utf-8")
    macros = environment.from_string(source).module
    return [str(getattr(macros, kind)(**values)) for kind, values in notes]
