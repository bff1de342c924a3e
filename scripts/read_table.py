"""Read a user's table. A refusal is a result, so that a cluster does not try the job again."""

import pickle

from whyzero.errors import Refusal
from whyzero.pipeline.files import whole_file, write_text
from whyzero.pipeline.job import Job, run
from whyzero.tables.analysis import check_solvable
from whyzero.tables.encoding.building import read_design
from whyzero.tables.encoding.design import Design
from whyzero.tables.request import Request


def main(job: Job, request: Request, folds: int) -> None:
    design: Design | None
    try:
        design, problem = read_design(request, folds), ""
        check_solvable(design, request.alpha == 0)
    except Refusal as refusal:
        design, problem = None, str(refusal)
    with whole_file(job.outputs[0]) as partial, partial.open("wb") as file:
        pickle.dump(design, file, protocol=5)
    write_text(job.outputs[1], problem)


if __name__ == "__main__":
    run(main)
