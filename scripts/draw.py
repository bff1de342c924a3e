"""Draw one study's figures: their files, and the further drawings that only the pages hold."""

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.files import write_json
from whyzero.pipeline.job import Job, run
from whyzero.plotting.loading import load_seaborn_alone


def main(job: Job, figures: dict[str, Drawing]) -> None:
    load_seaborn_alone()
    from whyzero.plotting.saving import draw
    from whyzero.report.redrawing import for_a_page

    images, *files = job.outputs
    for stem, figure in figures.items():
        if own := [path for path in files if path.with_suffix("") == job.results / stem]:
            draw(figure, job.results, job.sources, own)
    write_json(images, for_a_page(figures, job.results, job.sources))


if __name__ == "__main__":
    run(main)
