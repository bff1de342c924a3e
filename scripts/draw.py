"""Draw one figure, in every format."""

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.job import Job
from whyzero.plotting.saving import draw


def main(job: Job, figure: Drawing) -> None:
    # In another language than English, the last input is report/LANGUAGE/phrases.yaml.
    draw(figure, job.results, job.inputs[-1].parent.parent, job.outputs)
