"""Set up .venv with the pinned versions, then build the report or run the tests.

python3 run.py report [Snakemake options]
python3 run.py test [quick] [pytest options]
python3 run.py setup [extras, such as cluster or lint]
"""

import hashlib
import importlib.util
import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / "bin"


def set_up(*extras: str) -> None:
    wanted = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock")
    )
    # The path counts too: a virtual environment does not survive a move.
    state = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()[:16]
    marks = [VENV / f".installed-{extra}" for extra in ("base", *extras)]
    fresh = [mark.exists() and mark.read_text() == state for mark in marks]
    if all(fresh):
        return
    print(
        "Installing the pinned packages into .venv; this takes a minute or two, once.", flush=True
    )
    # Debian's Python may come without ensurepip; its own pip can still fill the environment.
    own_pip = importlib.util.find_spec("ensurepip") is not None
    if not own_pip and importlib.util.find_spec("pip") is None:
        sys.exit("This Python has neither ensurepip nor pip. On Debian, install python3-venv.")
    if not fresh[0] and Path(sys.prefix) != VENV:
        # Only an environment that this script made is cleared.
        venv.create(VENV, clear=marks[0].exists(), symlinks=True, with_pip=own_pip)
    python = str(BIN / "python")
    pip = [python, "-m", "pip"] if own_pip else [sys.executable, "-m", "pip", "--python", python]
    project = f".[{','.join(extras)}]" if extras else "."
    if subprocess.call([*pip, "install", "-q", "-c", "requirements.lock", "-e", project], cwd=ROOT):
        sys.exit("pip could not install the packages; its message is above.")
    for mark in marks:
        mark.write_text(state)


def become(*command: str) -> None:
    # pip leaves an editable package uncompiled, and a run starts Python a hundred times.
    subprocess.call([BIN / "python", "-m", "compileall", "-qq", ROOT / "src"])
    os.chdir(ROOT)
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    os.execv(BIN / "python", [str(BIN / "python"), "-m", *command])


def main(task: str = "", *options: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("whyzero needs Python 3.11 or later.")
    if task == "report":
        set_up()
        # For messages that name a command: `whyzero` is not on this user's PATH.
        os.environ["WHYZERO_RUN"] = f"python3 {shlex.quote(sys.argv[0])} report"
        become("whyzero.cli", "run", *options)
    elif task == "test":
        set_up("test")
        if options[:1] == ("quick",):
            options = ("-m", "not (workflow or browser or cluster or slow)", *options[1:])
        become("pytest", "-n", "3", "--dist", "worksteal", *options)
    elif task == "setup":
        set_up(*options)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
