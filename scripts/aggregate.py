"""Merge the shards' tallies into a study's tables."""

from whyzero.pipeline.cases import Case, Source
from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job, run
from whyzero.pipeline.shards import read_totals


def main(job: Job, summarise: Function, cases: list[Case[Source]], shards: list[str]) -> None:
    # The command does not list them, since there may be thousands.
    paths = [job.results / "shards" / f"{name}.json" for name in shards]
    job.write_tables(summarise.load()(read_totals(cases, paths)))


if __name__ == "__main__":
    run(main)
