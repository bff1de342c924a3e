"""What a script is handed."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from whyzero.pipeline.files import Sheet, write_csv


class Job(NamedTuple):
    inputs: list[Path]  # in the rule's order
    outputs: list[Path]
    results: Path

    def write_tables(self, sheets: Mapping[str, Sheet]) -> None:
        """Each to the output of its name."""
        for path in self.outputs:
            write_csv(path, sheets[path.stem])
