"""Fit a table, or validate a penalty on arrays, from Python."""

import os
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from whyzero.pipeline.functions import WORKFLOW
from whyzero.pipeline.settings import read_defaults, validated
from whyzero.process import SharedSetting, usable_cores
from whyzero.tables.analysis import result_files
from whyzero.tables.choosing import Choice, check_solvable
from whyzero.tables.design import read_design
from whyzero.tables.reading.frames import Frame, is_pandas
from whyzero.tables.settings import CallSettings
from whyzero.tables.table_fit import TableFit, path_or_frame
from whyzero.tables.validation import Validation, Workers

Labels = Hashable | Iterable[Hashable]
QUIET_SECONDS = 1.5
# It gives the same digits as the workflow's jobs.
ONE_THREAD_FOR_EACH_FIT = SharedSetting(lambda: threadpool_limits(1))


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # Else tqdm starts a thread that outlives the call.


@contextmanager
def _progress(total: int, is_wanted: bool) -> Iterator[Any]:
    """A bar that shows only if there is a wait."""
    with _Bar(
        total=total,
        bar_format="Fitting: {percentage:.0f}% |{bar}| {elapsed}",
        delay=QUIET_SECONDS,
        mininterval=0.1 if sys.stderr.isatty() else 2,
        miniters=1,
        leave=False,
        disable=not is_wanted,
    ) as bar:

        def step() -> None:
            bar.total = max(total, bar.n + 2) if is_wanted else total  # A grid may have to go on.
            bar.update()

        yield step


def _as_names(given: dict[str, Any], frame: Frame | None) -> dict[str, object]:
    """pandas may label a column by a number, a date or a tuple. Results name it by its text."""
    labels = [*frame.columns] if is_pandas(frame) else []
    names: dict[object, str] = {label: str(label) for label in labels}

    def name(label: object) -> str:
        return names.get(label, str(label)) if isinstance(label, Hashable) else str(label)

    def listed(option: object) -> list[str]:
        is_label = isinstance(option, str) or (isinstance(option, tuple) and option in names)
        return [*map(name, option if isinstance(option, Iterable) and not is_label else [option])]

    return {key: name(given[key]) for key in ("target", "group", "time") if key in given} | {
        key: listed(given[key]) for key in ("ignore", "categories", "keep") if key in given
    }


def fit_table(
    table: Frame | str | os.PathLike[str],
    target: Hashable,
    *,
    ignore: Labels = (),
    categories: Labels = (),
    keep: Labels = (),
    group: Hashable = None,
    time: Hashable = None,
    outliers: Literal["set-aside", "keep"] | None = None,
    loss: Literal["squared", "logistic"] | None = None,
    positive: object = None,
    alpha: float | None = None,
    l1_ratio: float | None = None,
    choose: Literal["one-standard-error", "minimum"] | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    cores: int | None = None,
    progress: bool = True,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
) -> TableFit:
    """Find which columns L1 keeps and drops, as `whyzero table` does. It writes nothing.

    Parameters
    ----------
    table
        A DataFrame, which is left unchanged: pandas', or any with Arrow's stream interface, such as
        polars'. Or the path of a CSV, TSV, Excel or Parquet file.
    target
        The column to predict: a number, or a yes or no.
    ignore, categories, keep
        Columns to leave out; to read as text whatever they hold; never to penalise.
    group
        A column whose equal values mark rows that stay in one fold.
    time
        The column that orders the rows, or "rows". By default, any column of dates.
    outliers
        "keep" fits cells that lie far outside their column as they are.
    loss
        By default "logistic" for a yes/no target, and else "squared".
    positive
        The class whose probability is predicted.
    alpha
        A fixed strength for both penalties, in place of validation.
    l1_ratio
        From 0.01 to 1. Under 1, an elastic net takes L1's place.
    choose
        "minimum" takes the alpha of the lowest error, and not the largest within a standard error.
    folds, repeats
        Of the cross-validation. Both are 5 by default.
    seed
        Of the folds and half-samples. By default 1.
    cores
        The most threads to use. By default, all cores.
    progress
        Whether a long fit shows a bar.
    sheet, encoding, delimiter, decimal, dates
        How to read the cells, where that is in doubt.

    Raises
    ------
    ValueError
        If an option or the table cannot be used. Its message names the cause.
    """
    given = {key: value for key, value in locals().items() if value is not None}
    path, frame = path_or_frame(given.pop("table"))
    given |= _as_names(given, frame)
    defaults = read_defaults(WORKFLOW)
    usual = {key: defaults["tables"][key] for key in ("folds", "repeats")} | {
        "seed": defaults["seed"]
    }
    own = validated(CallSettings, usual | {"cores": usable_cores()} | given)
    design = read_design(own.request(path), own.folds, frame)
    method = own.method(own.folds, own.repeats)
    check_solvable(design, method.alpha == 0)
    total = Validation(method, Workers()).count_splits(design)
    with ONE_THREAD_FOR_EACH_FIT, _progress(total, own.progress) as step:
        return TableFit(result_files(Choice(design, method, own.seed, Workers(own.cores, step))))
