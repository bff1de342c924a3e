"""The loss that the explorer opens with."""

import math
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import read_table


@dataclass(frozen=True)
class ExplorerFacts:
    start: SimpleNamespace
    correlation: float


def facts(settings: Settings, results: Path) -> ExplorerFacts:
    start = read_table(results / "explorer" / "example.csv").first()
    return ExplorerFacts(start, start.c / math.sqrt(4 * start.a * start.b))
