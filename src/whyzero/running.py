"""`whyzero run`: Snakemake on the packaged workflow, with a progress bar for its log."""

import io
import os
import shlex
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path

from snakemake import cli as snakemake
from snakemake.exceptions import print_exception

from whyzero.process import usable_cores

# With one of these, Snakemake builds nothing, and its own output is the answer.
REPORTING = (
    "dryrun unlock touch lint report summary detailed_summary dag rulegraph filegraph d3dag "
    "list_rules list_target_rules list_changes list_input_changes list_params_changes "
    "list_untracked delete_all_output delete_temp_output cleanup_metadata cleanup_shadow archive"
)
PARTIAL = ("until", "omit_from", "batch", "allowed_rules")


def _with_shipped_profiles(root: Path, options: Sequence[str]) -> list[str]:
    words = [
        part
        for word in options
        for part in (word.split("=", 1) if word.startswith("--profile=") else [word])
    ]
    for place, word in enumerate(words[1:], 1):
        shipped = root / "workflow" / "profiles" / word.removeprefix("workflow/profiles/")
        is_own = Path(word).is_dir() and snakemake.get_profile_dir(word)
        if words[place - 1] == "--profile" and shipped.is_dir() and not is_own:
            words[place] = str(shipped)
    return words


def _parse(root: Path, options: Sequence[str]) -> tuple[object, Namespace]:
    # Left to itself, Snakemake would take any `default` in the working folder for our profile.
    ours = [
        "--snakefile",
        str(root / "Snakefile"),
        "--workflow-profile",
        str(root / "profiles/default"),
    ]
    notes = io.StringIO()  # It names the profiles, which matters only beside an error.
    try:
        with redirect_stderr(notes):
            parser, given = snakemake.parse_args([*ours, *_with_shipped_profiles(root, options)])
    except SystemExit:
        sys.stderr.write(notes.getvalue()[max(notes.getvalue().rfind("snakemake: error"), 0) :])
        raise
    return parser, given


def _stop_gently() -> list[int]:
    """A closed terminal stops a run as Ctrl-C does, which leaves no lock. Lists what was caught."""
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        caught.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)
    return caught


def _where(given: Namespace) -> str:
    results = Path(given.directory or ".", "results").resolve()
    whole = not given.targets or {"all", "report", "results/report.html"} & set(given.targets)
    if whole and not any(getattr(given, option) for option in PARTIAL):
        return f"The report is {results / 'report.html'}"
    return f"The results are in {results}"


def run(root: Path, options: Sequence[str], command: str) -> int:
    """`command` is how the user started this, for messages that name one."""
    parser, given = _parse(root, options)
    if not (given.cores or given.jobs):
        given.cores = usable_cores()
    builds = not any(getattr(given, option) for option in REPORTING.split())
    if builds and not (given.verbose or given.logger):
        given.logger = ["whyzero"]
    os.environ["WHYZERO_UNLOCK"] = f"{command} {shlex.join(['--unlock', *options])}"
    where, caught = _where(given), _stop_gently()
    try:
        succeeded = snakemake.args_to_api(given, parser)
    except KeyboardInterrupt:
        succeeded = False
    except Exception as error:
        print_exception(error)
        return 1
    if caught:
        print("Stopped. The same command carries on from here.", file=sys.stderr)
        return 128 + caught[0]
    if succeeded and builds:
        print(where)
    return 0 if succeeded else 1
