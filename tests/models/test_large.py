"""Sparse matrices, and the validation of problems that are too large to certify every fold."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone

from whyzero import LinearClassifier, LinearRegressor, cross_validate, fit_table
from whyzero.models import problem
from whyzero.models.nesting import inner_curves
from whyzero.models.sample import Sample
from whyzero.models.workers import ALONE
from whyzero.solvers import L1
from whyzero.solvers.losses import LOSSES as BY_NAME
from whyzero.solvers.sparse import following
from whyzero.tables.encoding import design

LOSSES = ["squared", "logistic", "poisson", "multinomial"]


def estimator(loss, **parameters):
    if loss in ("logistic", "multinomial"):
        return LinearClassifier(**parameters)
    return LinearRegressor(loss=loss, **parameters)


def target(loss, signal, rng):
    signal, rows = signal / signal.std(), len(signal)
    return {
        "squared": 1e6 * (signal + rng.normal(size=rows) + 50),
        "logistic": 1 * (rng.random(rows) < expit(2 * signal)),
        "poisson": rng.poisson(np.exp(signal.clip(-2, 2))),
        "multinomial": (np.outer(signal, [-2, 0, 2]) + rng.gumbel(size=(rows, 3))).argmax(1),
    }[loss]


def awkward_columns(rng, rows, size):
    """With a copy, a constant, an empty column, and a full one that lies far from 0."""
    X = rng.normal(size=(rows, size)) * (rng.random((rows, size)) < 0.3)
    X[:, 4], X[:, 5], X[:, 6], X[:, 7] = -3 * X[:, 0], 0.1, 0, 1e5 + rng.normal(size=rows)
    return X


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("seed", range(6))
def test_a_sparse_matrix_gives_the_fit_of_the_dense_one(loss, seed, monkeypatch):
    # So small a problem would else be handed to the dense steps at once.
    monkeypatch.setattr(following, "_passes_that_pay", lambda glm: following.MAX_PASSES)
    monkeypatch.setattr(problem, "MANY_CELLS", np.inf)
    rng, has_intercept = np.random.default_rng(seed), seed != 3
    X = awkward_columns(rng, *[(150, 12), (60, 450)][seed % 2])
    X[:, 7] -= 1e5 * (not has_intercept)
    y = target(loss, X[:, :3].sum(axis=1), rng)
    model = estimator(
        loss,
        l1_ratio=[1, 0.5, 0][seed % 3],
        alphas=np.geomspace(0.3, 0.03, 4) * (y.std() if loss == "squared" and seed % 3 < 2 else 1),
        penalty_factor=np.arange(X.shape[1]) != 1 if seed > 3 else None,
        standardize=seed != 4,
        fit_intercept=has_intercept,
        cv=2,
    )
    given = {"sample_weight": rng.integers(0, 4, len(y))} if seed % 2 else {}
    kind = [sparse.csr_array, sparse.csc_matrix, sparse.coo_array][seed % 3]
    expected, found = clone(model).fit(X, y, **given), model.fit(kind(X), y, **given)
    size = np.abs(expected.coef_path_).max()
    assert found.coef_path_ == pytest.approx(expected.coef_path_, abs=1e-6 * size)
    assert ((found.coef_path_ == 0) == (expected.coef_path_ == 0)).all()
    assert found.cv_errors_ == pytest.approx(expected.cv_errors_, rel=1e-6)
    predict = "predict_proba" if hasattr(found, "classes_") else "predict"
    assert getattr(found, predict)(kind(X)) == pytest.approx(getattr(expected, predict)(X), 1e-5)


@pytest.mark.parametrize("loss", LOSSES)
def test_validation_fills_the_empty_cells_of_a_sparse_matrix_and_leaves_it_as_it_was(loss):
    rng = np.random.default_rng(0)
    X = awkward_columns(rng, 150, 12)
    y = target(loss, X[:, :3].sum(axis=1), rng)
    X[rng.random(X.shape) < 0.05] = np.nan
    matrix = sparse.csr_array(X)
    found, expected = (cross_validate(each, y, loss=loss) for each in (matrix, X))
    assert found.errors == pytest.approx(expected.errors, rel=1e-6)
    assert np.array_equal(matrix.toarray(), X, equal_nan=True)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_a_large_sparse_matrix_stays_sparse_and_its_path_is_certified(loss):
    rng = np.random.default_rng(0)
    X = sparse.random_array((2500, 20_000), density=0.004, rng=rng, format="csr")
    y = target(loss, X[:, :50].sum(axis=1), rng)
    estimator(loss, alpha=0.01 * y.std()).fit(X[:, :2600], y)  # It may have to compile.
    tracemalloc.start()
    model = estimator(loss, cv=3).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2500 * 20_000 / 5
    assert model.cv_errors_[-1] > model.cv_errors_.min() and len(model.alphas_) < 101
    eta = X @ (coef := model.coef_path_[-1]) + model.intercept_path_[-1]
    residuals = (y - (expit(eta) if loss == "logistic" else eta)) / len(y)
    kinks = model.alphas_[-1] * np.sqrt(X.multiply(X).mean(axis=0) - X.mean(axis=0) ** 2)
    rest = residuals @ X
    violations = np.where(coef, np.abs(rest - kinks * np.sign(coef)), np.abs(rest) - kinks)
    assert np.count_nonzero(coef) > 1000
    assert (violations <= 1e-8 * (np.abs(residuals) @ X) + 1e-15 * y.std()).all()


@pytest.mark.parametrize("loss", LOSSES[1:])
@pytest.mark.parametrize(("rows", "size", "ratio"), [(4000, 40, 1), (4000, 40, 0), (250, 700, 1)])
def test_folds_that_stop_short_of_the_certificate_give_the_same_errors(
    loss, rows, size, ratio, monkeypatch
):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, size)) + 2 * rng.normal(size=(rows, 1))
    y = target(loss, X[:, 0] - X[:, 1] + X[:, 2], rng)
    found = estimator(loss, l1_ratio=ratio, cv=3).fit(X, y)
    monkeypatch.setattr(problem, "MANY_CELLS", np.inf)
    expected = clone(found).fit(X, y)
    assert not np.array_equal(found.cv_errors_, expected.cv_errors_)
    # Each is the optimum for an alpha within 1%, which is a ninth of the way to the next.
    allowed = np.abs(np.gradient(expected.cv_errors_)) / 9 + expected.cv_standard_errors_ / 10
    assert (abs(found.cv_errors_ - expected.cv_errors_) < allowed).all()
    assert found.alpha_ == expected.alpha_ and np.array_equal(found.coef_, expected.coef_)


def test_an_outer_fold_has_no_part_in_its_own_inner_curve():
    rng, alphas = (
        np.random.default_rng(0),
        0.2 * 0.91 ** np.arange(31),
    )  # as dense as the usual grid
    X = rng.normal(size=(200, 5))
    y, ids = 1.0 * target("logistic", X[:, 0], rng), np.arange(200) % 5
    whole = Sample.whole(problem.Problem(X, y, BY_NAME["logistic"]))
    folds = [np.flatnonzero(ids == each) for each in range(5)]
    for fold, curves in enumerate(inner_curves(whole, folds, {L1: alphas}, ALONE)):
        rest = ids != fold
        expected = cross_validate(X[rest], y[rest], loss="logistic", folds=ids[rest], alphas=alphas)
        assert curves[L1].errors[::3] == pytest.approx(expected.errors[::3])
        assert curves[L1].standard_errors[::3] == pytest.approx(expected.standard_errors[::3])
        assert curves[L1].errors == pytest.approx(expected.errors, rel=0.02)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_a_table_of_many_levels_has_the_same_result_as_a_sparse_matrix(loss, monkeypatch):
    rng = np.random.default_rng(0)
    levels, x = rng.zipf(1.4, 400).clip(max=40), rng.normal(size=400)
    y = target(loss, x + (levels == 2) * 2, rng)
    table = pd.DataFrame({"level": [f"level {each}" for each in levels], "x": x, "y": y})
    table.loc[::17, "x"] = np.nan
    expected = fit_table(table, "y", repeats=1)
    monkeypatch.setattr(design, "is_quicker_sparse", lambda X: True)
    found = fit_table(table, "y", repeats=1)
    for name in ("features", "coefficients", "held_out"):
        pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name), rtol=1e-5)
