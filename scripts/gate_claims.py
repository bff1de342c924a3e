"""Stop the workflow if a claim did not hold."""

from whyzero.errors import Refusal
from whyzero.pipeline.files import write_text
from whyzero.pipeline.job import Job
from whyzero.pipeline.table import read_table


def main(job: Job) -> None:
    claims, checks = job.inputs
    if failed := read_table(claims).where(passed=False).claim.tolist():
        # An earlier report would still say that they held.
        (job.results / "report.html").unlink(missing_ok=True)
        raise Refusal(f"These claims did not hold: {', '.join(failed)}. See {checks}.")
    write_text(job.outputs[0], "Every claim held.\n")
