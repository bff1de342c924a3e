"""`whyzero run` in the folders and terminals that people have."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pytest
from reference import ROOT
from workflow_runs import RATES, command, environment, spaced_environment

SMALL = ["--config", "studies=[plane]", "plane={trials: 500, scenarios: [{name: s, a: 1, b: 1}]}"]
SMALLEST_REPORT = [
    "--config",
    "studies=[recovery]",
    "recovery={dimension: 8, resolution: 2, transition_trials: 5}",
]
LONG = ["--config", "plane={trials: 1e8}"]


def run(folder, *words, **options):
    return command(["whyzero", "run", *words], folder, **options)


def test_a_checkout_and_an_environment_with_spaces(tmp_path):
    checkout = tmp_path / "my projects" / "it's whyzero"
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "results", "tests"))
    words = [spaced_environment(tmp_path), "-m", "whyzero.cli", "run", *SMALLEST_REPORT]
    output = command(words, checkout, env=environment(PYTHONPATH=str(checkout / "src")))
    assert output.endswith(f"The report is {checkout}/results/report.html\n")
    assert "steps |" in output


@pytest.mark.parametrize("other", ["default", "profiles/default", "slurm"])
def test_folders_that_look_like_profiles(tmp_path, other):
    (tmp_path / other).mkdir(parents=True)
    if other == "profiles/default":
        (tmp_path / other / "config.yaml").write_text("executor: no-such-thing\n")
    options = ["--profile", "slurm", "--dry-run"] if other == "slurm" else []
    run(tmp_path, "results/plane/predicted.csv", *options, *SMALL)
    assert (tmp_path / "results/plane/predicted.csv").exists() != bool(options)


def test_a_partial_run_names_no_report(tmp_path):
    output = run(tmp_path, "--until", "predict_plane", *SMALL)
    assert output.endswith(f"The results are in {tmp_path}/results\n")
    assert "report" not in run(tmp_path, "--unlock").replace(str(tmp_path), "")


def test_a_second_user(tmp_path, need):
    """Root without its privileges, in a folder whose files are another user's."""
    need(os.geteuid() == 0 and shutil.which("setpriv"), "needs root and setpriv")
    run(tmp_path, RATES, *SMALL)
    second = ["setpriv", "--bounding-set=-dac_override,-fowner,-chown", "whyzero", "run", RATES]
    other = [*SMALL, "seed=2"]
    command(["chown", "-R", "12345:0", tmp_path], tmp_path)
    command(["chmod", "-R", "g=rX", tmp_path], tmp_path)
    refusal = command([*second, "--dry-run", *SMALL], tmp_path, ok=False)
    assert "you may not write" in refusal
    assert "Traceback" not in refusal
    command(["chmod", "-R", "g+w", tmp_path], tmp_path)
    assert "aggregate_rates" in command([*second, "--dry-run", *other], tmp_path)
    before = (tmp_path / RATES).read_text()
    command([*second, *other], tmp_path)
    assert (tmp_path / RATES).read_text() != before


def interrupted(folder, number):
    started = subprocess.Popen(
        ["whyzero", "run", RATES, *LONG],
        cwd=folder,
        env=environment(),
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while not any(folder.glob("results/shards/plane/*/.*.partial")):
        assert started.poll() is None
        time.sleep(0.01)
    os.killpg(started.pid, number)
    return started.wait(120)


def test_a_closed_terminal_leaves_no_lock(tmp_path):
    assert interrupted(tmp_path, signal.SIGHUP) == 128 + signal.SIGHUP
    run(tmp_path, RATES, *SMALL)
    assert (tmp_path / RATES).exists()


def test_the_lock_message_names_a_command_that_works(tmp_path):
    interrupted(tmp_path, signal.SIGKILL)
    away = environment(PATH=os.defpath)  # as for someone who never activated the environment
    words = [sys.executable, "-m", "whyzero.cli", "run", RATES, *SMALL]
    *_, offered = command(words, tmp_path, ok=False, env=away).splitlines()
    assert "--unlock" in offered
    command(shlex.split(offered), tmp_path, env=away)
    command(words, tmp_path, env=away)
    assert (tmp_path / RATES).exists()


def test_conda_deployment_uses_the_environment_at_hand(tmp_path):
    run(tmp_path, RATES, "--sdm", "conda", *SMALL)
    assert (tmp_path / RATES).exists()


def test_snakemake_without_whyzero_says_what_to_activate(tmp_path):
    python = spaced_environment(tmp_path)
    [borrowed] = python.parents[1].glob("lib/*/site-packages/borrowed.pth")
    borrowed.write_text(borrowed.read_text().split("\n", 1)[1])
    words = [python, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c", "1", "--sdm", "conda"]
    output = command(words, tmp_path, ok=False)
    assert "has to be activated" in output.splitlines()[-1]
    assert "Traceback" not in output


def test_a_failure_shows_its_cause_and_no_more(tmp_path):
    table = "tables={files: [{name: t, example: diabetes, target: bmj}]}"
    output = run(tmp_path, "tables", "--config", table, ok=False)
    assert "no column 'bmj'" in output
    assert not {"Traceback", "pipefail;", "jobid:"} & set(output.split())
    assert "unrecognized arguments" in run(tmp_path, "--no-such-option", ok=False)
    assert "No rule to produce nonsense" in run(tmp_path, "nonsense", ok=False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--corse", "2"], "unrecognized arguments: --corse"),
        (["--executor", "slrum"], "invalid choice: 'slrum'"),
        (["--touch"], "--touch cannot"),
        (["--executor", "touch"], "--touch cannot"),
        (["--archive", "all.tar"], "--archive is not supported"),
    ],
)
def test_an_option_that_cannot_work_is_refused_in_one_line(tmp_path, words, cause):
    [line] = run(tmp_path, *words, ok=False).splitlines()
    assert line.startswith("whyzero: ")
    assert cause in line
    assert [*tmp_path.iterdir()] == []


def test_the_dry_run_executor_lists_the_jobs_and_names_no_report(tmp_path):
    output = run(tmp_path, "--executor", "dryrun", *SMALL)
    assert "Job stats" in output
    assert "The report is" not in output
    assert not (tmp_path / "results").exists()
