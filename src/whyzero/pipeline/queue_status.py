"""The generic profile's status command: python -m whyzero.pipeline.queue_status JOB.

Snakemake never asks again once a job has ended, and submits it anew if its outputs are missing. So
a job has ended only if it said so itself, or if a working `qstat` twice fails to list it.
"""

import re
import subprocess
import sys
import time
from pathlib import Path

LOGS = Path("results/logs/cluster")
PAUSE = 5  # seconds, for a queue's list or a shared disk to catch up
STATE_COLUMN = 4  # for PBS, Torque and SGE alike
ENDED = ("C", "F", "Eqw")  # The last is SGE's, for a job that cannot start.


def _is_queued(number: str) -> bool | None:
    """None if the scheduler gave no answer."""
    try:
        listed = subprocess.run(["qstat"], capture_output=True, check=True, timeout=60).stdout
    except (OSError, subprocess.SubprocessError) as error:
        print(f"whyzero: qstat gave no answer, and will be asked again: {error}", file=sys.stderr)
        return None
    rows = [line.split() for line in listed.decode(errors="replace").splitlines()]
    own = [row for row in rows if len(row) > STATE_COLUMN and row[0].partition(".")[0] == number]
    return any(row[STATE_COLUMN] not in ENDED for row in own)


def status(job: str) -> str:
    number = job.partition(".")[0]
    log = LOGS / f"{number}.log"
    for pause in (0, PAUSE):
        time.sleep(pause)
        queued = _is_queued(number)
        output = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        ending = re.search(r"\nexit status (\d+)\n\Z", output)
        if queued or (queued is None and not ending):
            return "running"
        if ending:
            break
    if ending and ending[1] == "0":
        return "success"
    own_words = re.findall(r"^whyzero: (.*)", output, re.MULTILINE)
    cause = own_words[0] if own_words else "it failed" if ending else "the scheduler ended it"
    print(f"whyzero: job {number}: {cause.rstrip('.')}. See {log}.", file=sys.stderr)
    return "failed"


if __name__ == "__main__":
    print(status(sys.argv[1]))
