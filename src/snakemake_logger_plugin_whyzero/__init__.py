"""`snakemake --logger whyzero`: a progress bar in place of the log, and only what went wrong."""

import logging
import os
import sys
from typing import TYPE_CHECKING, Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

if TYPE_CHECKING:
    from tqdm import tqdm

LOCKED = """whyzero: this folder is locked, by a run that is still going or by one that was killed.
If none is going, unlock it and then run your command again:
  {}"""


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    writes_to_stream = has_filter = True
    writes_to_file = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        self._shown: set[str] = set()

    def _start(self, total: int) -> None:
        from tqdm import tqdm  # Snakemake imports this module at every start.

        layout, pause = "{n} of {total} steps |{bar}| {elapsed}", 0.1 if sys.stderr.isatty() else 10
        self._bar = tqdm(total=total, bar_format=layout, mininterval=pause, miniters=1)

    def _show(self, text: str) -> None:
        if text not in self._shown:
            self._shown.add(text)
            (self._bar.write if self._bar else print)(text, file=sys.stderr)

    def emit(self, record: logging.LogRecord) -> None:
        details = vars(record)
        event, exception = details.get("event"), details.get("exception")
        if event == LogEvent.RUN_INFO and self._bar is None:
            self._start(details["stats"]["total"])
        elif event == LogEvent.PROGRESS and self._bar is not None:
            self._bar.total = details["total"]
            self._bar.update(details["done"] - self._bar.n)
        elif event in (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR):
            # A job on this machine has given its reason already. A cluster's adds its own log.
            for job in details.get("job_error_info", [details]):
                self._show(
                    f"A job of rule {job['rule_name']} failed. See {' and '.join(job['log'])}."
                )
        elif exception == "LockException":
            self._show(LOCKED.format(os.environ.get("WHYZERO_UNLOCK", "snakemake --unlock")))
        elif record.levelno >= logging.ERROR and not self._only_repeats(record):
            self._show(record.getMessage())

    def _only_repeats(self, record: logging.LogRecord) -> bool:
        """Of a job that failed, Snakemake adds the whole shell command, and that it failed."""
        message = record.getMessage()
        return " -P -X utf8 " in message or "did not complete successfully" in message

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        super().close()
