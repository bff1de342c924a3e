"""A cross-validated L1 fit beside LassoCV, and `whyzero table` from command to page."""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV
from timing import MISSED, print_table, race, ratio, usage

from whyzero.solvers import L1
from whyzero.tables.design import Design
from whyzero.tables.fitting import Fit
from whyzero.tables.resampling import splits
from whyzero.tables.validation import alpha_grids, cross_validate


def simulated(rows, size):
    rng = np.random.default_rng(size)
    X = rng.standard_normal((rows, size)) + 0.5 * rng.standard_normal((rows, 1))
    return (
        pd.DataFrame(X)
        .add_prefix("x")
        .assign(y=X[:, :10] @ rng.uniform(1, 2, 10) + 2 * rng.standard_normal(rows))
    )


def beside_lasso_cv(table):
    X, y, rows = np.ascontiguousarray(table.iloc[:, :-1]), table.y.to_numpy(), np.arange(len(table))
    Z, folds = (X - X.mean(axis=0)) / X.std(axis=0), splits(rows, rows, 5, np.random.default_rng(0))
    design = Design("", "y", [], X, y, rows, [])
    alphas = alpha_grids(Fit(design, rows))[L1]

    def ours():
        curve = cross_validate(design, [folds], {L1: alphas})[L1]
        Fit(design, rows).weights(L1, alphas[[curve.at_minimum]])
        return curve.errors.min()

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        times, errors = race(
            ours,
            lambda: LassoCV(alphas=alphas, cv=folds).fit(Z, y).mse_path_.mean(axis=1).min(),
            rounds=2,
        )
    # Not closer, since LassoCV gets columns that were scaled once, and we scale inside each fold.
    assert abs(errors[0] / errors[1] - 1) < 0.05, errors
    return times


def run():
    diabetes = pd.read_csv(Path(__file__).parents[1] / "resources/diabetes.csv")
    rows = []
    for table, limit in (
        (diabetes, 30),
        (simulated(200_000, 100), 120),
        (simulated(200, 10_000), 120),
    ):
        name, (ours, theirs) = f"{len(table):,} × {table.shape[1] - 1:,}", beside_lasso_cv(table)
        with tempfile.TemporaryDirectory() as folder:
            pyarrow.csv.write_csv(pa.table(table), Path(folder, "table.csv"))
            used = usage(
                sys.executable, ["whyzero.cli", "table", "table.csv", "--target", "y"], folder
            )
        if used.wall > limit or used.megabytes > 2000:
            MISSED.append(f"{name} from command to page")
        rows.append(
            [
                name,
                f"{ours:.3g}",
                f"{theirs:.3g}",
                ratio(name, theirs / ours, 1),
                f"{used.wall:.0f}",
                f"{used.megabytes:,.0f}",
            ]
        )
    print_table(
        [
            "table",
            "whyzero, s",
            "`LassoCV`, s",
            "ratio (target)",
            "command to page, s",
            "largest process, MB",
        ],
        rows,
    )
