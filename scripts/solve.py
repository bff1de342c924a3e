"""Solve one shard's losses, and tally the zeros."""

from whyzero.pipeline.job import Job, run
from whyzero.pipeline.shards import write_tallies


def main(job: Job) -> None:
    write_tallies(job.inputs[0], job.outputs[0])


if __name__ == "__main__":
    run(main)
