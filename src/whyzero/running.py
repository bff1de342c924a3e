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

from whyzero.process import usable_cores
from whyzero.snakemake_internals import is_a_profile, parse_options, run_workflow

# With one of these, Snakemake builds nothing, and its own output is the answer.
REPORTING = (
    "dryrun unlock lint report summary detailed_summary dag rulegraph filegraph d3dag "
    "list_rules list_target_rules list_changes list_input_changes list_params_changes "
    "list_untracked delete_all_output delete_temp_output cleanup_metadata cleanup_shadow"
)
REFUSED = {
    "touch": "--touch cannot make a result fresh, since results go by contents and not dates.",
    "archive": "--archive is not supported. results/settings.yaml and this version repeat a run.",
}
PARTIAL = ("until", "omit_from", "batch", "allowed_rules")


def _with_shipped_profiles(root: Path, options: Sequence[str]) -> list[str]:
    words = [
        part
        for word in options
        for part in (word.split("=", 1) if word.startswith("--profile=") else [word])
    ]
    for place, word in enumerate(words[1:], 1):
        shipped = root / "workflow" / "profiles" / word.removeprefix("workflow/profiles/")
        is_own = Path(word).is_dir() and is_a_profile(word)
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
    notes = io.StringIO()  # It names the profiles, and puts a long usage before an error.
    try:
        with redirect_stderr(notes):
            parser, given = parse_options([*ours, *_with_shipped_profiles(root, options)])
    except SystemExit as stop:
        if stop.code:
            cause = notes.getvalue().rpartition(": error: ")[2].strip() or stop.code
            print(f"whyzero: {cause}", file=sys.stderr)
        raise
    # These two executors are other spellings of the options.
    given.dryrun |= given.executor == "dryrun"
    given.touch |= given.executor == "touch"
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
    for option, reason in REFUSED.items():
        if getattr(given, option):
            print(f"whyzero: {reason}", file=sys.stderr)
            return 2
    if not (given.cores or given.jobs):
        given.cores = usable_cores()
    builds = not any(getattr(given, option) for option in REPORTING.split())
    if builds and not (given.verbose or given.logger):
        given.logger = ["whyzero"]
    os.environ["WHYZERO_UNLOCK"] = f"{command} {shlex.join(['--unlock', *options])}"
    where, caught = _where(given), _stop_gently()
    try:
        succeeded = run_workflow(parser, given)
    except KeyboardInterrupt:
        succeeded = False
    if caught:
        print("Stopped. The same command carries on from here.", file=sys.stderr)
        return 128 + caught[0]
    if succeeded and builds:
        print(where)
    return 0 if succeeded else 1
