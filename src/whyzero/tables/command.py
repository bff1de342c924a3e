"""`whyzero table` and `whyzero predict`. Each returns its lines for the terminal."""

import re
from pathlib import Path
from typing import Any

from whyzero.errors import Refusal
from whyzero.pipeline.files import write_csv
from whyzero.pipeline.fingerprints import fingerprint
from whyzero.plotting.loading import load_seaborn_alone
from whyzero.tables.predicting import as_sheet
from whyzero.tables.stored import FIT_FILES
from whyzero.tables.table_fit import load_fit

NOT_CSV = {".xlsx", ".xls", ".ods", ".parquet", ".tsv", ".json"}


def table_name(file: Path, target: str, sheet: str | None) -> str:
    """Readable, and different for every file, sheet and target, so none overwrites another."""
    words = re.sub(r"[\W_]+", "-", f"{file.stem[:24]} {target.strip()[:20]}".lower()[:50])
    identity = fingerprint(str(file.resolve()), " ".join(target.split()), sheet)
    return f"{words.strip('-') or 'table'}-{identity[:8]}"


def table(file: Path, **options: Any) -> list[str]:
    from whyzero.tables.api import fit_table  # Predicting needs no solver.

    folder = Path("results", "tables", table_name(file, options["target"], options.get("sheet")))
    fit = fit_table(file, **options)
    load_seaborn_alone()
    fit.save(folder)
    return [
        *repr(fit).split("\n"),
        f"To predict: whyzero predict {folder.as_posix()} FILE --output predictions.csv",
        f"The page is {folder.resolve() / 'report.html'}",
    ]


def _check_output(output: Path, file: Path, folder: Path, overwrite: bool) -> None:
    """By what it is and not by its name, since it may be a link."""
    folder = folder.parent if folder.is_file() else folder
    inputs = [file, *(folder / name for name in FIT_FILES)]
    if any(
        output.resolve() == path.resolve()
        or (output.exists() and path.exists() and output.samefile(path))
        for path in inputs
    ):
        raise Refusal(f"{output} is an input of this command, or part of its fit. Name another.")
    if {output.suffix.lower(), output.resolve().suffix.lower()} & NOT_CSV:
        raise Refusal(
            f"{output}: predictions are written as CSV, so name a file that ends in .csv."
        )
    if not output.exists():
        return
    if not output.is_file():
        raise Refusal(f"{output} is not a file. Name one, such as predictions.csv.")
    if not overwrite:
        raise Refusal(f"{output} exists. Name another output, or add --overwrite.")


def predict(
    folder: Path, file: Path, output: Path, overwrite: bool, penalty: str, **reading: str
) -> list[str]:
    fit = load_fit(folder)
    found, model = fit.predictions(file, penalty, **reading), fit.model
    _check_output(output, file.expanduser(), folder.expanduser(), overwrite)
    write_csv(output.resolve(), as_sheet(model, found))
    subject = model.target
    if model.has_several_classes:
        subject = f"the likeliest class of {model.target}, and the probability of each,"
    elif model.exposure:
        subject = f"the expected {model.target}, given {model.exposure.name},"
    elif model.classes:
        measure = "probability" if model.loss == "logistic" else "least-squares share"
        subject = f"the {measure} that {model.target} is {model.classes[1]}"
    count = len(found.values)
    rows = "1 row" if count == 1 else f"{count:,} rows"
    done = f"{output} has {subject} for {rows}, by the {penalty.upper()} model."
    return [*found.notes, done]
