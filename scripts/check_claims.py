"""Check every claim, and record the evidence whether or not it held."""

from whyzero.claims.running import run_claim
from whyzero.claims.summarise import evidence_tables
from whyzero.pipeline.functions import Function
from whyzero.pipeline.job import Job, run


def main(job: Job, checks: dict[str, Function], seed: int) -> None:
    job.write_tables(evidence_tables([run_claim(claim, seed) for claim in checks]))


if __name__ == "__main__":
    run(main)
