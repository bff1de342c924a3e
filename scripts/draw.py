"""Draw one figure, in every format."""

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.job import Job
from whyzero.plotting.saving import draw


def main(job: Job, figure: Drawing) -> None:
    draw(figure, job.results, job.outputs)
