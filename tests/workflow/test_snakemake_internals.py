"""If one of these fails, Snakemake has changed, and snakemake_internals.py has to follow."""

import re

import pytest
from reference import ROOT
from workflow_runs import command

from whyzero.running import PARTIAL, REFUSED, REPORTING
from whyzero.snakemake_internals import parse_options

# What is used of a running workflow, as an expression that must hold inside an input function.
USED = [
    "workflow.is_main_process is True",
    "isinstance(workflow.dag.forcefiles, set)",
    "str(workflow.main_snakefile).endswith('Snakefile')",
    "(Path(str(BASE)) / 'Snakefile').exists()",
    "workflow.deployment_settings.deployment_method - {'none'} == set()",
    "ours.workflow is workflow",
    "ours.params.get('job') == 'mine'",
    "callable(ours.set_input)",
    "ours.output[0].is_callable() is False",
    "ours.output[0].apply_wildcards({'name': 'a'}) == 'a.txt'",
]
SNAKEFILE = """
BASE = workflow.current_basedir

def probe(wildcards):
    [ours] = workflow.rules
    for expression in config["used"]:
        try:
            holds = eval(expression)
        except Exception:
            holds = False
        print("holds:" if holds else "changed:", expression)
    return []

rule one:
    input: probe
    output: "{name}.txt"
    params: job="mine"
    shell: "touch {output}"
"""


def test_a_workflow_has_the_parts_that_we_use(tmp_path):
    (tmp_path / "Snakefile").write_text(f"config['used'] = {USED!r}\n{SNAKEFILE}")
    output = command(["snakemake", "a.txt", "--dry-run"], tmp_path)
    assert re.findall("changed: (.*)", output) == [], "Snakemake no longer has these"
    assert set(re.findall("holds: (.*)", output)) == set(USED)


@pytest.mark.parametrize(
    ("rule", "runs_again"),
    [
        ("input: lambda _: workflow.dag.forcefiles.add('a.txt') or []", True),
        ("params: lambda wildcards, output: config['run']", False),
        ("params: lambda wildcards: config['run']", True),
    ],
    ids=["a forced file is rebuilt", "a derived param reruns nothing", "any other param does"],
)
def test_what_makes_a_job_run_again(tmp_path, rule, runs_again):
    (tmp_path / "Snakefile").write_text(
        f"rule one:\n    {rule}\n    output: 'a.txt'\n    shell: 'touch a.txt; echo >> runs'\n"
    )
    for number in (1, 2):
        command(["snakemake", "--cores", "1", "--config", f"run={number}"], tmp_path)
    assert len((tmp_path / "runs").read_text()) == 1 + runs_again


def test_the_command_line_has_the_options_that_we_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, options = parse_options(["--snakefile", str(ROOT / "Snakefile")])
    read = "cores jobs directory targets executor logger verbose"
    assert {*read.split(), *REPORTING.split(), *PARTIAL, *REFUSED} - vars(options).keys() == set()


def test_no_other_file_reaches_into_snakemake():
    reaching = re.compile(r"^ *(from|import) snakemake\b|\bworkflow\.\w+", re.MULTILINE)
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("scripts/*.py"), *ROOT.glob("workflow/*/*.smk")]
    found = {
        (file.name, match[0])
        for file in files
        for match in reaching.finditer(file.read_text())
        if file.name != "snakemake_internals.py"
    }
    # It finds the checkout before whyzero can be imported.
    assert found == {("common.smk", "workflow.current_basedir")}
