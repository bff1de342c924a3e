"""Write one table's own page."""

from pathlib import Path

from whyzero.pipeline.job import Job
from whyzero.tables.page import TablePage
from whyzero.tables.stored import Stored


def main(job: Job, sources: Path, has_selection: bool) -> None:
    folder = job.outputs[0].parent
    TablePage(Stored(folder).result(), sources).write(job.results, folder.name, has_selection)
