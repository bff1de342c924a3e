"""Write one edition's report and handout. The English one comes last, with the settings."""

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.files import read_json, write_text
from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job, run
from whyzero.pipeline.phrases import ENGLISH
from whyzero.pipeline.receipts import Receipts
from whyzero.pipeline.settings import Settings
from whyzero.report.page import Page


def main(
    job: Job,
    settings: Settings,
    language: str,
    facts: dict[str, Function],
    figures: dict[str, Drawing],
) -> None:
    found = {study: function.load()(settings, job.results) for study, function in facts.items()}
    redrawn = [path for path in job.inputs if path.is_relative_to(job.results / "pages" / language)]
    images = {stem: each for path in redrawn for stem, each in read_json(path).items()}
    for path, template in zip(job.outputs, ("report.md", "handout.md"), strict=False):
        page = Page(job.sources, job.results, path, figures, images, language)
        page.write(template, facts=found, settings=settings)
    if language == ENGLISH:
        write_text(job.outputs[-1], settings.as_config())
        Receipts(job.results).remove_all_but([*job.inputs, *job.outputs])


if __name__ == "__main__":
    run(main)
