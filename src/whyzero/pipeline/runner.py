"""Run one job: python -m whyzero.pipeline.runner SCRIPT LOG, with the job on standard input."""

import base64
import gc
import os
import pickle
import runpy
import sys
import zlib
from contextlib import suppress

from whyzero.errors import EXPLAINED, cause_of
from whyzero.pipeline.files import write_text
from whyzero.pipeline.job import Job


def tune_for_a_short_life() -> None:
    """A job lasts about a second, and these two defaults cost it a quarter of that."""
    gc.set_threshold(500_000)  # Imports make many objects, and no garbage.
    # Once glibc has freed a block this large, it stops handing smaller ones back to the system.
    bytes(30_000_000)


def _run(script: str) -> None:
    order = pickle.loads(zlib.decompress(base64.b64decode(sys.stdin.buffer.read())))
    job, main = (
        Job(order["inputs"], order["outputs"], order["results"]),
        runpy.run_path(script)["main"],
    )
    if order["fingerprint"] is None:
        main(job, **order["given"])
        return
    from whyzero.pipeline.receipts import Receipts

    receipts = Receipts(job.results)
    read = receipts.hashes(job.inputs)  # First, so that an edit during the job counts as one.
    main(job, **order["given"])
    receipts.sign(order["fingerprint"], read, job.outputs)


def main(script: str, log: str) -> int:
    tune_for_a_short_life()
    try:
        _run(script)
        write_text(log, "Done.\n")
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        import traceback

        explained = isinstance(error, EXPLAINED)
        print(
            f"whyzero: {cause_of(error)}" if explained else traceback.format_exc(), file=sys.stderr
        )
        with suppress(OSError):
            write_text(log, traceback.format_exc())
        return 1
    return 0


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # Every file is closed, and taking the libraries down again takes 0.1 s.
