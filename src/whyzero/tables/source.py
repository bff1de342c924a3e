"""What is wrong with a user's file, before any of it is read."""

import os
from pathlib import Path

from whyzero.errors import Refusal
from whyzero.pipeline.functions import known_studies
from whyzero.tables.limits import MAX_BYTES


def _problem(file: Path) -> str | None:
    if not file.is_file():
        return (
            "there is no such file"
            if file.is_absolute()
            else f"there is no such file in {Path.cwd()}"
        )
    made_by_runs = [Path("results", name).resolve() for name in (*known_studies(), "shards")]
    if any(map(file.resolve().is_relative_to, made_by_runs)):
        return "it lies among the results, where a run may replace it; copy it elsewhere"
    if (size := file.stat().st_size) > MAX_BYTES:
        return f"it has {size / 1e6:,.0f} MB, over the limit of {MAX_BYTES / 1e6:,.0f} MB"
    return None if os.access(file, os.R_OK) else "you have no permission to read it"


def check_file(path: str) -> None:
    if problem := _problem(Path(path)):
        raise Refusal(f"{path}: {problem}.")
