"""Fit, validate and judge one table."""

import pickle

from whyzero.pipeline.job import Job
from whyzero.tables.analysis import Analysis
from whyzero.tables.plan import TableJob
from whyzero.tables.validation import Method


def main(job: Job, table: TableJob) -> None:
    with job.inputs[0].open("rb") as file:
        design = pickle.load(file)
    method = Method(table.folds, table.repeats, table.alpha)
    Analysis(design, method, table.seed).write(job.outputs[0].parent)
