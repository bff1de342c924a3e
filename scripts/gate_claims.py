"""Stop the workflow if a claim did not hold."""

from itertools import product

from whyzero.errors import Refusal
from whyzero.pipeline.files import write_text
from whyzero.pipeline.job import Job, run
from whyzero.pipeline.phrases import LANGUAGES, edition
from whyzero.pipeline.table import read_table, where


def main(job: Job) -> None:
    claims, checks = job.inputs
    if failed := where(read_table(claims), passed=False).claim.tolist():
        # An earlier report would still say that they held.
        for page, language in product(("report", "handout"), LANGUAGES):
            (job.results / edition(page, language)).unlink(missing_ok=True)
        raise Refusal(f"These claims did not hold: {', '.join(failed)}. See {checks}.")
    write_text(job.outputs[0], "Every claim held.\n")


if __name__ == "__main__":
    run(main)
