"""Draw one study's figures again, as only the pages hold them."""

from pathlib import Path

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.files import write_json
from whyzero.pipeline.job import Job
from whyzero.report.redrawing import for_a_page


def main(job: Job, figures: dict[str, Drawing], sources: Path) -> None:
    write_json(job.outputs[0], for_a_page(figures, job.results, sources))
