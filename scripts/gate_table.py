"""Stop the workflow if a table was refused, which leaves its earlier results in place."""

from whyzero.errors import Refusal
from whyzero.pipeline.job import Job, run


def main(job: Job) -> None:
    if problem := job.inputs[0].read_text(encoding="utf-8"):
        raise Refusal(problem)
    job.outputs[0].touch()


if __name__ == "__main__":
    run(main)
