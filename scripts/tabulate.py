"""Work out tables that need no shards, from settings and other tables."""

from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job, run


def main(job: Job, function: Function, **given: object) -> None:
    if job.inputs:
        from whyzero.pipeline.table import read_tables  # pandas is slow to import.

        given |= read_tables(job.inputs)
    job.write_tables(function.load()(**given))


if __name__ == "__main__":
    run(main)
