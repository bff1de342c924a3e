"""Write the report, and beside it the settings that made it."""

from pathlib import Path

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.files import write_text
from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job
from whyzero.pipeline.receipts import Receipts
from whyzero.pipeline.settings import Settings
from whyzero.report.page import Page


def main(
    job: Job,
    sources: Path,
    settings: Settings,
    facts: dict[str, Function],
    figures: dict[str, Drawing],
) -> None:
    page, config = job.outputs
    found = {study: function.load()(settings, job.results) for study, function in facts.items()}
    Page(sources, job.results, page, figures).write("report.md", facts=found, settings=settings)
    write_text(config, settings.as_config())
    Receipts(job.results).remove_all_but([*job.inputs, *job.outputs])
