"""All that whyzero uses of Snakemake beyond its documented language and plugins.

tests/workflow/test_snakemake_internals.py fails, and names the part, if Snakemake changes one.
"""

import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from snakemake import cli
from snakemake.exceptions import print_exception
from snakemake.settings.types import DeploymentMethod

from whyzero.commands import Command


def parse_options(words: Sequence[str]) -> tuple[object, Namespace]:
    parser, options = cli.parse_args(words)
    return parser, options


def is_a_profile(name: str) -> bool:
    return cli.get_profile_dir(name) is not None


def run_workflow(parser: object, options: Namespace) -> bool:
    """Whether it succeeded."""
    try:
        return bool(cli.args_to_api(options, parser))
    except Exception as error:
        print_exception(error)
        return False


def conda_environment(workflow: Any, root: Path) -> str | None:
    """Jobs run in the environment that planned them, so Snakemake is never asked to build one."""
    settings = workflow.deployment_settings
    if DeploymentMethod.CONDA not in settings.deployment_method:
        return str(root / "environment.yml")
    if Path(str(workflow.main_snakefile)).resolve().parent == root:  # No other rule needs conda.
        settings.deployment_method -= {DeploymentMethod.CONDA}
    return None


def quote_the_interpreter() -> None:
    """Snakemake's executors put this path into the commands that they submit, and do not quote."""
    if Path(sys.executable).exists():
        sys.executable = shlex.quote(sys.executable)


def _rerun_if_stale(rule: Any, command: Command) -> Callable[[Any], list[str]]:
    fixed = [path for path in rule.input if not callable(path) and not path.is_callable()]

    def input_function(wildcards: Any) -> list[str]:
        inputs = [Path(path.apply_wildcards(dict(wildcards))) for path in fixed]
        outputs = [path.apply_wildcards(dict(wildcards)) for path in rule.output]
        workflow = rule.workflow
        if workflow.is_main_process and command.is_stale(wildcards, inputs, [*map(Path, outputs)]):
            workflow.dag.forcefiles.update(outputs)
        return []

    return input_function


def rerun_stale_jobs(workflow: Any, results: Path) -> None:
    """Give each of our rules an input function that forces its stale jobs.

    It writes nothing and compares no dates, so it holds under any rerun triggers, in a dry run, in
    another user's folder, and after a copy that lost `.snakemake/`.
    """
    for rule in workflow.rules:
        command = rule.params.get("job")
        if isinstance(command, Command) and not command.is_watched:
            command.results, command.is_watched = results, True
            rule.set_input(_rerun_if_stale(rule, command))
