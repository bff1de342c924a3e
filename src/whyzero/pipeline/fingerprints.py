"""Hashes of settings, of files, and of all the code that a script can reach."""

import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from whyzero.pipeline.functions import PACKAGE, Function

# The formatter keeps imports to these two forms, and the linter keeps them absolute.
IMPORT = re.compile(r"^ *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)
# Where a library is installed under another name than it is imported by.
DISTRIBUTIONS = {
    "PIL": "pillow",
    "dateutil": "python-dateutil",
    "markdown_it": "markdown-it-py",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def file_fingerprint(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def imported_by(text: str) -> set[str]:
    """Our modules, or names in them, in full; and other packages by their first name."""
    names = set()
    for plain, module, members in IMPORT.findall(text):
        names |= {plain or module, *(f"{module}.{name}" for name in re.findall(r"\w+", members))}
    return {name if name.startswith(PACKAGE.name) else name.partition(".")[0] for name in names}


def _source_of(module: str) -> Path | None:
    stem = PACKAGE.joinpath(*module.split(".")[1:])
    candidates = stem / "__init__.py", stem.with_suffix(".py")
    return next((path for path in candidates if path.is_file()), None)


@cache
def _read(unit: Path | str) -> tuple[str, set[str]]:
    """What identifies a script, a module or a library, and what it imports."""
    if isinstance(unit, str) and not unit.startswith(PACKAGE.name):
        return f"{unit} {metadata.version(DISTRIBUTIONS.get(unit, unit))}", set()
    source = unit if isinstance(unit, Path) else _source_of(unit)
    text = source.read_text(encoding="utf-8") if source else ""
    return fingerprint(text), imported_by(text) - sys.stdlib_module_names


@cache
def code_fingerprint(*starts: Path | str) -> str:
    """Of these scripts and modules, and of whatever they import, directly or not."""
    seen: set[Path | str] = set(starts)
    waiting = list(seen)
    while waiting:
        fresh = _read(waiting.pop())[1] - seen
        seen |= fresh
        waiting.extend(fresh)
    return fingerprint(sorted({_read(unit)[0] for unit in seen}))


def _modules_in(value: object) -> Iterator[str]:
    if isinstance(value, Function):
        yield value.module
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _modules_in(item)


def job_fingerprint(script: Path, given: Mapping[str, object]) -> str:
    """Of what a script is given, and of all the code that it imports or is given by name."""
    return fingerprint(code_fingerprint(script, *sorted(set(_modules_in(given)))), given)
