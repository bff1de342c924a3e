import json

import numpy as np
import pytest
from reference import DATA, ROOT, breach, standardised
from regressions import awkward_regression

from whyzero import Quadratic, l1_path, solve
from whyzero.solvers import l2_path


def regression(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return standardised(table[:, :-1]), table[:, -1]


@pytest.mark.parametrize("case", sorted(DATA.glob("*.json")), ids=lambda path: path.stem)
def test_known_answers(case):
    answer, (Z, y) = json.loads(case.read_text()), regression(case.with_suffix(".csv"))
    loss = Quadratic.from_regression(Z, y - y.mean())
    for weights in (
        solve(loss, "l1", alpha=answer["alpha"]).weights,
        l1_path(loss).at(answer["alpha"]),
    ):
        assert y.mean() + Z @ weights == pytest.approx(answer["fitted"], rel=1e-10, abs=0)
        if answer["unique"]:
            assert weights == pytest.approx(answer["coef"], rel=1e-10, abs=0)


def test_the_diabetes_path():
    Z, y = regression(ROOT / "resources" / "diabetes.csv")
    path = l1_path(Quadratic.from_regression(Z / np.sqrt(len(y)), y - y.mean()))
    assert (np.argsort((path.weights != 0).argmax(axis=0)) + 1).tolist() == [
        3,
        9,
        4,
        7,
        2,
        10,
        5,
        8,
        6,
        1,
    ]
    assert len(path.alphas) == 13
    assert (path.weights[-4:, 6] == 0).tolist() == [False, True, True, False]
    assert np.abs(path.weights[-1]).sum() == pytest.approx(3460, abs=0.5)


def check_path(X, y):
    path = l1_path(Quadratic.from_regression(X, y))
    assert path.alphas[-1] == 0
    assert (np.diff(path.alphas) <= 0).all()
    hessian, pull = X.T @ X / len(y), X.T @ y / len(y)
    terms = (np.abs(y) @ np.abs(X)).max() / len(y)
    for alpha in np.r_[path.alphas, (path.alphas[1:] + path.alphas[:-1]) / 2]:
        assert breach(hessian, pull, path.at(alpha), "l1", alpha, terms) <= 1e-9
    return path


@pytest.mark.slow
def test_thousands_of_yes_no_tables():
    rng = np.random.default_rng(0)
    for _ in range(4000):
        rows, size = rng.integers(4, 17), rng.integers(2, 13)
        Z, y = standardised(rng.integers(0, 2, (rows, size))), rng.integers(0, 5, rows)
        path = check_path(Z, y - y.mean())
        if path.alphas[0] > 1e-12:
            assert (np.diff(path.alphas) < 0).all()
            assert np.abs(path.weights[path.weights != 0]).min() > 1e-10, "a zero must be 0.0"


@pytest.mark.slow
def test_awkward_paths():
    for seed in range(1500):
        check_path(*awkward_regression(np.random.default_rng(seed)))


def test_the_diagonal_path_is_soft_thresholding():
    path = l1_path(Quadratic.diagonal([2, 1, 1, 0], [2, -1, 1, 5]))
    assert path.alphas.tolist() == [4, 1, 0]
    assert path.weights.tolist() == [[0, 0, 0, 0], [1.5, 0, 0, 0], [2, -1, 1, 0]]


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_the_l2_path_is_ridge_regression(shape):
    rng, alphas = np.random.default_rng(0), np.geomspace(100, 1e-4, 7)
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    expected = [
        np.linalg.solve(X.T @ X + len(y) * alpha * np.eye(shape[1]), X.T @ y) for alpha in alphas
    ]
    assert l2_path(Quadratic.from_regression(X, y), alphas) == pytest.approx(np.array(expected))
