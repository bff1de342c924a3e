"""Stop the workflow if a claim did not hold."""

import csv
from itertools import product

from whyzero.errors import Refusal
from whyzero.pipeline.files import write_text
from whyzero.pipeline.job import Job, run
from whyzero.pipeline.phrases import LANGUAGES, edition


def main(job: Job) -> None:
    claims, checks = job.inputs
    # Not by read_table, since to import pandas would be most of this job.
    with claims.open(encoding="utf-8-sig", newline="") as file:
        failed = [row["claim"] for row in csv.DictReader(file) if row["passed"] != "True"]
    if failed:
        # An earlier report would still say that they held.
        for page, language in product(("report", "handout"), LANGUAGES):
            (job.results / edition(page, language)).unlink(missing_ok=True)
        raise Refusal(f"These claims did not hold: {', '.join(failed)}. See {checks}.")
    write_text(job.outputs[0], "Every claim held.\n")


if __name__ == "__main__":
    run(main)
