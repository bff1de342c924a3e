# The validated settings, and the helpers that all rules share.

import gc
import os
import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

gc.freeze()  # Else every full collection walks all that Snakemake has imported, for 0.1 s.
ROOT = Path(str(workflow.current_basedir)).resolve().parents[1]
try:
    from whyzero.errors import Refusal
except ModuleNotFoundError:
    sys.exit(
        f"whyzero: its environment has to be activated first. In {ROOT}, run "
        "`conda env create -f environment.yml && conda activate whyzero`."
    )

from whyzero.pipeline.cases import cases_of
from whyzero.pipeline.catalogue import Shards
from whyzero.pipeline.drawings import FORMATS, describe
from whyzero.pipeline.functions import IN_EVERY_REPORT, known_studies, of_study
from whyzero.pipeline.phrases import ENGLISH, LANGUAGES
from whyzero.pipeline.settings import load_settings, read_defaults
from whyzero.pipeline.steps import Step, watch

# Jobs run in the environment that planned them, so Snakemake is never asked to build another.
ENVIRONMENT = str(ROOT / "environment.yml")
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    ENVIRONMENT = None
    if Path(str(workflow.main_snakefile)).resolve().parent == ROOT:  # No other rule needs conda.
        workflow.deployment_settings.deployment_method -= {DeploymentMethod.CONDA}
RUN_JOB = "{params.job} {log:q}"
SOURCES = ROOT / "report"
REPORT_SOURCES = sorted(str(path) for path in SOURCES.glob("**/[!.]*.*"))

STATE = Path(".snakemake" if Path(".snakemake").exists() else ".").resolve()
if not os.access(STATE, os.W_OK):
    sys.exit(
        f"whyzero: you may not write to {STATE}, which Snakemake needs even for a dry run. "
        "Ask its owner for `chmod -R g+w`, or work in a folder of your own."
    )

# Snakemake's executors put this path into the commands that they submit, and do not quote it.
if Path(sys.executable).exists():
    sys.executable = shlex.quote(sys.executable)


def or_exit(function, *arguments):
    """Snakemake would wrap an exception's message in a traceback."""
    try:
        return function(*arguments)
    except Refusal as refusal:
        sys.exit(f"whyzero: {refusal}")


# Not `configfile:`, which Snakemake skips when another workflow passes this one a config.
settings = or_exit(load_settings, read_defaults(ROOT), config)
shards = Shards(
    settings.shard_mb, settings.studies, [ROOT / "scripts/sample.py", ROOT / "scripts/solve.py"]
)
# By their paths inside `results/figures`, with no suffix.
FIGURES = {
    name if language == ENGLISH else f"{language}/{name}": figure._replace(language=language)
    for study in (IN_EVERY_REPORT, *known_studies())
    for name, figure in of_study(study, "plan", "figures").load()(settings).items()
    for language in LANGUAGES
}


def script(name, **keywords):
    """The `job` param of a rule: scripts/NAME.py, and the keywords for its `main`."""
    return Step(ROOT / "scripts" / f"{name}.py", keywords)


def tallies(plan):
    return [f"results/shards/{name}.json" for name in or_exit(shards.add, plan)]


def figures_of(*studies):
    names = [
        name
        for name, figure in FIGURES.items()
        if figure.study in studies and figure.language in settings.languages
    ]
    return [f"results/figures/{name}.{suffix}" for name in names for suffix in FORMATS]


def figure_of(wildcards):
    return FIGURES[wildcards.figure]


def shard_of(wildcards):
    return shards[wildcards.shard]


def growing(amount):
    """A resource that a retried job gets more of. `amount` is a function of the wildcards."""
    return lambda wildcards, attempt: attempt * amount(wildcards)
