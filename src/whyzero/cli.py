"""The `whyzero` command."""

import argparse
import io
import os
import shlex
import shutil
import sys
from importlib import metadata
from pathlib import Path

from whyzero.errors import Refusal, cause_of
from whyzero.pipeline.functions import PACKAGE, known_studies
from whyzero.pipeline.runner import tune_for_a_short_life

# A wheel carries the workflow; an editable install finds it in the checkout.
WORKFLOW = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
TABLE_OPTIONS = {
    "alpha": "fix the strength of both penalties, instead of validating",
    "group": "a column whose equal values mark rows that belong together",
    "time": "the column that orders the rows, or 'rows' for the file's own order (default: a date)",
    "outliers": "'keep' to fit cells that lie far outside their column (default: set-aside)",
    "dates": "'day-first' or 'month-first', for dates such as 01/02/2024 that could be either",
    "sheet": "the sheet of a workbook",
    "encoding": "such as utf-8, cp1252 or gb18030 (default: guessed)",
    "delimiter": "one character, or 'tab' (default: guessed)",
    "decimal": "'.' or ',', for numbers such as 1,234 that could be either",
}
RUN_HELP = f"""Build results/report.html in the current folder. Every option goes to Snakemake.

examples:
  whyzero run                                    everything, on all cores
  whyzero run --cores 2 plane                    one target, on two cores
  whyzero run --configfile mine.yaml             your settings, over the defaults
  whyzero run --config 'plane={{trials: 1000}}'    one setting
  whyzero run --profile slurm                    on a cluster; 'generic' is for PBS or SGE
  whyzero run --dry-run                          only list what would be done
  whyzero run --verbose                          Snakemake's own log in place of the bar

targets: {", ".join(known_studies())}, figures, report
defaults: {WORKFLOW / "config" / "config.yaml"}
`snakemake --help` lists all options."""


def table(given: argparse.Namespace) -> None:
    # Before NumPy is imported. One thread gives the same digits as the workflow's jobs.
    os.environ.update(
        dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    )
    from whyzero.tables.command import analyse_to_folder, table_name

    name = table_name(given.file, given.target, given.sheet)

    def chosen(*keys: str) -> dict[str, object]:
        return {key: value for key in keys if (value := getattr(given, key)) is not None}

    file = {
        "name": name,
        "path": str(given.file),
        **chosen("target", "ignore", "categories", *TABLE_OPTIONS),
    }
    config = {
        "studies": ["tables"],
        "tables": {"files": [file], **chosen("folds", "repeats")},
        **chosen("seed"),
    }
    print(*analyse_to_folder(WORKFLOW, config, given.cores), sep="\n")


def _cores(text: str) -> int:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"should be 'all' or a whole number over 0, not {text!r}")
    return len(os.sched_getaffinity(0)) if text == "all" else int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="whyzero",
        description="Why, and how often, L1 sets coefficients to zero where L2 does not.",
    )
    parser.add_argument("--version", action="version", version=metadata.version("whyzero"))
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run the studies and build the report",
        usage="whyzero run [target …] [Snakemake options]",
        description=RUN_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    about = "find which features L1 keeps and drops in your table"
    one = commands.add_parser(
        "table", help=about, description=f"{about.capitalize().replace('l1', 'L1')}."
    )
    one.add_argument("file", type=Path, help="a CSV, TSV, Excel or Parquet file")
    one.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    one.add_argument(
        "--ignore", action="extend", nargs="+", metavar="COLUMN", help="columns to leave out"
    )
    one.add_argument(
        "--categories",
        action="extend",
        nargs="+",
        metavar="COLUMN",
        help="columns to read as text, such as postcodes",
    )
    for option, meaning in TABLE_OPTIONS.items():
        one.add_argument(f"--{option}", help=meaning)
    one.add_argument("--folds", help="of the cross-validation")
    one.add_argument("--repeats", help="of the cross-validation")
    one.add_argument("--seed", help="of the folds and half-samples")
    one.add_argument("--cores", type=_cores, default="all", help="(default: all)")
    return parser


def _as_typed() -> str:
    """`whyzero run` in the words that work for this user. run.py says so if it was used."""
    program = Path(sys.argv[0]).absolute()
    if program.name != "whyzero":
        return os.environ.get("WHYZERO_RUN") or f"{shlex.quote(sys.executable)} -m whyzero.cli run"
    on_the_path = shutil.which("whyzero") == str(program)
    return f"{'whyzero' if on_the_path else shlex.quote(str(program))} run"


def main() -> None:
    arguments = sys.argv[1:]
    tune_for_a_short_life()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
        command = _as_typed()
        from whyzero.running import run

        sys.exit(run(WORKFLOW, arguments[1:], command))
    try:
        table(_parser().parse_args(arguments))
    except (Refusal, OSError) as error:
        sys.exit(f"whyzero: {cause_of(error)}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
