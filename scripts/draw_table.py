"""Draw one table's figures."""

from whyzero.pipeline.job import Job, run
from whyzero.tables.figures import draw_all


def main(job: Job) -> None:
    draw_all(job.results, job.outputs[0].parent.name)


if __name__ == "__main__":
    run(main)
