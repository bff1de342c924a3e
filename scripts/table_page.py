"""Write one table's own page."""

from pathlib import Path

from whyzero.pipeline.job import Job
from whyzero.tables.page import write_page


def main(job: Job, sources: Path) -> None:
    write_page(sources, job.results, job.outputs[0].parent.name)
