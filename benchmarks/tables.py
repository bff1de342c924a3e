"""Cross-validation beside glmnet, and tables from command to page and to predictions."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from timing import MISSED, ROOT, print_table, race, ratio, usage

import whyzero

DIABETES = ROOT / "resources/diabetes.csv"
# The least ratio for the squared loss. For the logistic one it is 1.
FLOORS = {(442, 10): 9, (100_000, 100): 5, (5000, 300): 5, (1000, 1000): 1, (200, 10_000): 2}
GLMNET = """suppressMessages(library(glmnet)); given <- commandArgs(TRUE)
numbers <- function(name) readBin(file.path(given[1], name), "double", 2e7)
y <- numbers("y"); X <- matrix(numbers("X"), length(y)); alphas <- numbers("alphas")
folds <- (seq_along(y) - 1) %% 5 + 1; taken <- c()
for (round in 1:as.integer(given[3])) {
  used <- system.time(found <- cv.glmnet(X, y, family = given[2], lambda = alphas, foldid = folds))
  taken <- c(taken, used[1] + used[2])
}
cat(min(taken), min(found$cvm))"""


def simulated(rows, size):
    rng = np.random.default_rng(size)
    X = rng.standard_normal((rows, size)) + 0.5 * rng.standard_normal((rows, 1))
    y = X[:, :10] @ rng.uniform(1, 2, 10) + 2 * rng.standard_normal(rows)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def as_labels(y):
    noise = np.random.default_rng(0).logistic(size=len(y))
    return 1.0 * (2 * (y - y.mean()) / y.std() + noise > 0)


def beside_glmnet(X, y, loss):
    """On glmnet's own grid of alphas. Both also fit all rows."""
    pulls = (y - y.mean()) @ X / X.std(axis=0) / len(y)
    alphas = np.abs(pulls).max() * np.geomspace(1, 0.01 if len(y) < X.shape[1] else 1e-4, 100)
    rows = np.arange(len(y))
    folds = [(rows[rows % 5 != fold], rows[rows % 5 == fold]) for fold in range(5)]
    kind = whyzero.LinearClassifier if loss == "logistic" else whyzero.LinearRegressor

    def ours():
        return kind(alphas=alphas, cv=folds).fit(X, y).cv_errors_.min()

    rounds, turns = (1, 1) if X.size > 5e6 else (2, 3) if X.size > 1e4 else (10, 3)
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for name, values in {"X": X.T, "y": y, "alphas": alphas}.items():
            values.tofile(Path(folder, name))
        Path(folder, "peer.R").write_text(GLMNET)
        family = "binomial" if loss == "logistic" else "gaussian"
        words = ["Rscript", f"{folder}/peer.R", folder, family, str(rounds)]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        for _ in range(turns):  # so that a slow spell of the machine falls on both
            [seconds], [error] = race(ours, rounds=rounds)
            theirs, their_error = map(float, subprocess.check_output(words, env=one_thread).split())
            times.append((seconds, theirs))
    assert abs(error / their_error - 1) < 0.01, (error, their_error)  # glmnet stops early.
    return np.min(times, axis=0)


def validation():
    has_glmnet = (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", "library(glmnet)"], capture_output=True).returncode
    )
    if not has_glmnet:
        print("Skipped: it needs R with glmnet, such as Debian's r-cran-glmnet.")
        return
    rows = []
    for shape, floor in FLOORS.items():
        table = pd.read_csv(DIABETES) if shape == (442, 10) else simulated(*shape)
        X, y = np.ascontiguousarray(table.iloc[:, :-1], float), table.y.to_numpy(float)
        rows.append(["{:,} × {:,}".format(*shape)])
        for loss, target, least in (("squared", y, floor), ("logistic", as_labels(y), 1)):
            ours, theirs = beside_glmnet(X, target, loss)
            rows[-1] += [
                f"{ours:.3g} / {theirs:.3g}",
                ratio(f"{shape} {loss}", theirs / ours, least),
            ]
    print_table(
        ["whyzero / glmnet, s", "squared", "ratio (target)", "logistic", "ratio (target)"], rows
    )


def save(table, path):
    if path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    else:
        pyarrow.csv.write_csv(pa.table(table), path)


def large(release):
    """From command to page, beside the first release."""
    rows = []
    for shape in ((200_000, 100), (200, 10_000)):
        name = "{:,} × {:,}".format(*shape)
        with tempfile.TemporaryDirectory() as folder:
            save(simulated(*shape), Path(folder, "table.csv"))
            used = []
            for python in (release[1], sys.executable):
                save(simulated(60, 50), Path(folder, "compiling.csv"))
                for file in ("compiling.csv", "table.csv"):
                    last = usage(python, ["whyzero.cli", "table", file, "--target", "y"], folder)
                used.append(last)
        before, now = used
        if now.megabytes > 1000:
            MISSED.append(f"{name}: {now.megabytes:,.0f} MB")
        cells = [f"{each.wall:.1f} / {each.megabytes:,.0f}" for each in used]
        rows.append([name, *cells, ratio(f"{name} to page", before.wall / now.wall, 4)])
    print_table(["wall, s / largest process, MB", "6578d34", "now", "ratio (target)"], rows)


def other_tables():
    rng = np.random.default_rng(0)
    yield "diabetes", pd.read_csv(DIABETES), "csv"
    table = simulated(20_000, 10)
    words = {
        f"c{n}": np.char.add("level ", rng.zipf(1.5, 20_000).clip(0, 500).astype(str))
        for n in range(5)
    }
    yield "20,000 rows, 5 categories of up to 500 levels", table.assign(**words), "csv"
    table = simulated(50_000, 100)
    yield (
        "50,000 × 100, 30% empty",
        table.mask(rng.random(table.shape) < 0.3).assign(y=table.y),
        "csv",
    )
    yield "20,000 × 50, Excel", simulated(20_000, 50), "xlsx"
    for shape in ((5000, 50), (100_000, 30)):
        table = simulated(*shape)
        yield "{:,} × {:,}, yes/no".format(*shape), table.assign(y=as_labels(table.y)), "csv"


def others():
    rows = []
    for name, table, suffix in other_tables():
        with tempfile.TemporaryDirectory() as folder:
            save(table, path := Path(folder, f"table.{suffix}"))
            for _ in range(1 if rows else 2):  # The first may have to compile.
                fitting = usage(
                    sys.executable, ["whyzero.cli", "table", path, "--target", "y"], folder
                )
            [saved] = Path(folder).glob("results/tables/*")
            predicting = usage(sys.executable, ["whyzero.cli", "predict", saved, path], folder)
        start = time.perf_counter()
        whyzero.fit_table(table, "y", progress=False)
        times = (fitting.wall, time.perf_counter() - start, predicting.wall)
        rows.append([name, *(f"{each:.1f}" for each in times)])
    print_table(
        ["wall, s", "`whyzero table`", "`fit_table` on a DataFrame", "`whyzero predict`"], rows
    )
