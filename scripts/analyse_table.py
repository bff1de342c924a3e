"""Fit, validate and judge one table."""

import pickle

from whyzero.pipeline.files import write_text
from whyzero.pipeline.job import Job, run
from whyzero.tables.analysis import result_files
from whyzero.tables.choosing import Choice
from whyzero.tables.plan import TableJob


def main(job: Job, table: TableJob) -> None:
    with job.inputs[0].open("rb") as file:
        design = pickle.load(file)
    files = result_files(Choice(design, table.method, table.seed))
    for path in job.outputs:
        write_text(path, files[path.name])


if __name__ == "__main__":
    run(main)
