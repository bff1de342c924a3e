"""Cross-validation through the estimators, beside glmnet and adelie."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from tables import DIABETES, as_labels, simulated
from timing import print_table, race, ratio

import whyzero

SHAPES = [(442, 10), (100_000, 100), (5000, 300), (1000, 1000), (200, 10_000)]
TARGETS = {
    "squared": [9.4, 23, 7, 2, 2.5],
    "logistic": [3.3, 2, 2, 2, 2.5],
    "poisson": [1] * 5,
    "multinomial": [1] * 5,
}
FAMILIES = {"squared": "gaussian", "logistic": "binomial"}
PEERS = Path(__file__).parent / "peers"
ADELIE = os.environ.get("ADELIE_PYTHON")  # It needs NumPy 1, and so an environment of its own.


def target_for(loss, X, y):
    rng = np.random.default_rng(0)
    if loss == "poisson":
        return 1.0 * rng.poisson(np.exp(0.5 + 0.7 * (y - y.mean()) / y.std()))
    if loss == "multinomial":
        causes = (X[:, :10] - X[:, :10].mean(axis=0)) / X[:, :10].std(axis=0)
        return 1.0 * (causes @ rng.normal(0, 0.6, (10, 4)) + rng.gumbel(size=(len(y), 4))).argmax(1)
    return as_labels(y) if loss == "logistic" else y


def word_counts(texts, words):
    """By Zipf's law, with about 100 words to a text. Fifty fairly common words matter."""
    rng, shares = np.random.default_rng(words), 1 / np.arange(1, words + 1) ** 1.05
    lengths = rng.lognormal(np.log(100), 0.5, texts).astype(int) + 1
    drawn = rng.choice(words, lengths.sum(), p=shares / shares.sum())
    places = np.arange(texts).repeat(lengths), drawn
    X = sparse.csr_array((np.ones(len(drawn)), places), shape=(texts, words))
    signal = X[:, rng.choice(np.arange(20, 1000), 50, replace=False)] @ rng.choice([-1, 1], 50)
    return X, signal + 0.5 * signal.std() * rng.standard_normal(texts)


def glmnets_alphas(X, y, loss):
    targets = np.equal.outer(np.unique(y), y) if loss == "multinomial" else y[None]
    deviations = np.sqrt((X * X).mean(axis=0) - X.mean(axis=0) ** 2)
    products = (targets - targets.mean(axis=1, keepdims=True)) @ X
    top = (np.abs(products) / np.where(deviations > 0, deviations, 1)).max() / len(y)
    return top * np.geomspace(1, 0.01 if len(y) < X.shape[1] else 1e-4, 100)


def beside_the_peers(X, y, loss):
    """The seconds of each. All validate the same folds at the same alphas, and fit all rows."""
    alphas, rows = glmnets_alphas(X, y, loss), np.arange(len(y))
    given = {"alphas": alphas, "cv": [(rows[rows % 5 != k], rows[rows % 5 == k]) for k in range(5)]}
    if loss in ("logistic", "multinomial"):
        model = whyzero.LinearClassifier(**given)
    else:
        model = whyzero.LinearRegressor(loss=loss, **given)
    arrays = {"y": y, "alphas": alphas, "shape": X.shape}
    if sparse.issparse(X):
        arrays |= {"rows": X.tocoo().row, "columns": X.tocoo().col, "values": X.data}
    else:
        arrays["X"] = X.T
    peers = {"glmnet": ["Rscript", PEERS / "with_glmnet.R"]}
    # adelie penalises a feature's classes as a group, which is another model.
    if ADELIE and loss != "multinomial" and not sparse.issparse(X):
        peers["adelie"] = [ADELIE, PEERS / "with_adelie.py"]
    rounds, turns = (1, 1) if X.size > 5e6 else (1, 2) if X.size > 1e4 else (10, 3)
    one_thread, times = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}, {}
    with tempfile.TemporaryDirectory() as folder:
        for name, values in arrays.items():
            np.asarray(values, float).tofile(Path(folder, name))
        for _ in range(turns):  # so that a slow spell of the machine falls on all
            [seconds], [error] = race(lambda: model.fit(X, y).cv_errors_.min(), rounds=rounds)
            times.setdefault("whyzero", []).append(seconds)
            for name, words in peers.items():
                words = [*words, folder, FAMILIES.get(loss, loss), str(rounds)]
                seconds, theirs = map(float, subprocess.check_output(words, env=one_thread).split())
                assert abs(error / theirs - 1) < 0.01, (name, error, theirs)  # They stop early.
                times.setdefault(name, []).append(seconds)
    return {name: min(each) for name, each in times.items()}


def _row(name, loss, times, target):
    ours, beside = (
        times["whyzero"],
        ratio(f"{name} {loss}", times["glmnet"] / times["whyzero"], target),
    )
    adelie = (
        [f"{times['adelie']:.3g}", f"{times['adelie'] / ours:.2g}×"]
        if "adelie" in times
        else ["", ""]
    )
    print(loss, name, times, file=sys.stderr)  # The whole takes a quarter of an hour.
    return [loss, name, f"{ours:.3g}", f"{times['glmnet']:.3g}", beside, *adelie]


def run():
    has_glmnet = (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", "library(glmnet)"], capture_output=True).returncode
    )
    if not has_glmnet:
        print("Skipped: it needs R with glmnet, such as Debian's r-cran-glmnet.")
        return
    rows = []
    for loss, targets in TARGETS.items():
        for shape, target in zip(SHAPES, targets, strict=True):
            table = pd.read_csv(DIABETES) if shape == (442, 10) else simulated(*shape)
            X, y = np.ascontiguousarray(table.iloc[:, :-1], float), table.y.to_numpy(float)
            times = beside_the_peers(X, target_for(loss, X, y), loss)
            rows.append(_row("{:,} × {:,}".format(*shape), loss, times, target))
    X, y = word_counts(5000, 20_000)
    for loss in ("squared", "logistic"):
        times = beside_the_peers(X, target_for(loss, X, y), loss)
        rows.append(_row("5,000 × 20,000, sparse", loss, times, 1))
    header = [
        "loss",
        "rows × columns",
        "whyzero, s",
        "glmnet, s",
        "ratio (target)",
        "adelie, s",
        "ratio",
    ]
    print_table(header, rows)
