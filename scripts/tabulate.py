"""Work out tables that need no shards, from settings and other tables."""

from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job, run
from whyzero.pipeline.table import read_tables


def main(job: Job, function: Function, **given: object) -> None:
    job.write_tables(function.load()(**read_tables(job.inputs), **given))


if __name__ == "__main__":
    run(main)
