"""Merge the shards' tallies into a study's tables."""

from whyzero.pipeline.cases import Case, Source
from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job
from whyzero.pipeline.shards import read_totals


def main(job: Job, summarise: Function, cases: list[Case[Source]]) -> None:
    job.write_tables(summarise.load()(read_totals(cases, job.inputs)))
