"""The logistic loss, alone and along a grid of alphas."""

import cvxpy as cp
import numpy as np
import pytest
from reference import standardised
from scipy.optimize import linprog
from scipy.special import expit

import whyzero
from whyzero import ElasticNet, Logistic, Quadratic, solve
from whyzero.solvers import as_penalty, glm_path, grid_path
from whyzero.solvers.factors import Factors
from whyzero.solvers.grids.problems import OfMoments, OfRows

PENALTIES = ["l1", "l2", ElasticNet(0.5)]
KINDS = ["plain", "separable", "wide", "duplicates", "large margins", "scales", "yes/no", "rare"]


def table(kind, rng):
    rows, size = (12, 40) if kind == "wide" else (rng.integers(20, 90), rng.integers(2, 9))
    X = rng.standard_normal((rows, size)) + rng.standard_normal((rows, 1))
    if kind == "yes/no":
        X = 1.0 * (X > 0.5)
    scores = X[:, :2] @ [2, -1]
    y = scores + (kind not in ("separable", "large margins")) * rng.logistic(size=rows) > 0
    if kind == "duplicates":
        X = np.column_stack([X, X[:, 0], -X[:, 1], 0 * y])
    elif kind == "large margins":
        X = 1e4 * X
        y[0] ^= rng.random() < 0.5
    elif kind == "scales":
        X = X * 10 ** rng.uniform(-5, 5, size)
    elif kind == "rare":
        y = np.arange(rows) == 0
    return X, 1.0 * y


def objective(X, y, w, ratio, alpha):
    cost = ratio * np.abs(w).sum() + (1 - ratio) * (w @ w) / 2
    return np.logaddexp(0, (1 - 2 * y) * (X @ w)).mean() + alpha * cost


def breach(X, y, w, ratio, alphas):
    """Of the optimality conditions, beside their terms, worked out apart from the solver."""
    errors = (1 - 2 * y) * expit((1 - 2 * y) * (X @ w)) / len(y)
    slope = errors @ X + alphas * (1 - ratio) * w
    missed = np.where(
        w, np.abs(slope + alphas * ratio * np.sign(w)), np.abs(slope) - alphas * ratio
    )
    return (missed / (np.abs(errors) @ np.abs(X) + alphas + 1e-300)).max()


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_every_answer_meets_the_true_conditions(kind, penalty):
    rng = np.random.default_rng(KINDS.index(kind))
    for _ in range(15):
        (X, y), alpha = table(kind, rng), 10 ** rng.uniform(-8, 0)
        found = solve(Logistic(X, y), penalty, alpha=alpha)
        assert found.alpha == alpha and found.residual <= 1e-9
        assert breach(X, y, found.weights, as_penalty(penalty).l1_ratio, alpha) < 2e-9


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize("kind", ["plain", "separable", "wide", "duplicates"])
def test_it_agrees_with_cvxpy_and_its_zeros_are_exact(kind, penalty):
    (X, y), ratio = table(kind, np.random.default_rng(1)), as_penalty(penalty).l1_ratio
    w = cp.Variable(X.shape[1])
    cost = ratio * cp.norm1(w) + (1 - ratio) * cp.sum_squares(w) / 2
    loss = cp.sum(cp.logistic(X @ w) - cp.multiply(y, X @ w)) / len(y)
    least = cp.Problem(cp.Minimize(loss + 0.05 * cost)).solve(cp.CLARABEL)
    found = solve(Logistic(X, y), penalty, alpha=0.05).weights
    assert objective(X, y, found, ratio, 0.05) == pytest.approx(least, abs=1e-7)
    assert X @ found == pytest.approx(X @ w.value, abs=2e-3)
    if kind != "duplicates":
        assert ((found == 0) == (np.abs(w.value) < 1e-5)).all()


def test_with_no_penalty_it_refuses_exactly_the_separable_tables():
    """Small whole numbers often leave rows on the dividing line, which is the hard case."""
    rng, refused = np.random.default_rng(0), 0
    for _ in range(150):
        rows, size = rng.integers(2, 14), rng.integers(1, 5)
        X, y = rng.integers(-2, 3, (rows, size)), rng.integers(0, 2, rows)
        signed = X * (2 * y[:, None] - 1)
        if linprog(-signed.sum(axis=0), -signed, np.zeros(rows), bounds=(-1, 1)).fun < -1e-7:
            with pytest.raises(ValueError, match="separable"):
                solve(Logistic(X, y), "l1", alpha=0)
            refused += 1
        else:
            assert breach(X, y, solve(Logistic(X, y), "l2", alpha=0).weights, 0, 0) < 1e-9
    assert 30 < refused < 120


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Logistic([[1], [2]], [-1, 1]), "labels 0 and 1, but has -1"),
        (lambda: Logistic([[1], [2]], [0.5, 1]), "labels 0 and 1, but has 0.5"),
        (lambda: Logistic([[1], [2]], ["no", "yes"]), "y must be an array of real numbers"),
        (lambda: Logistic([[1], [np.nan]], [0, 1]), "X must be finite"),
        (lambda: Logistic([1, 2], [0, 1]), "shapes"),
        (lambda: solve(Logistic([[1], [2]], [0, 1]), "l1", budget=1), "by alpha"),
        (lambda: solve(Logistic([[1], [2]], [0, 1]), whyzero.Lp(0.5), alpha=1), "ElasticNet"),
        (lambda: solve(Logistic([[1], [2]], [0, 1]), "l1", alpha=-1), "negative"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def grid_tables(rng):
    for kind in KINDS:
        yield table(kind, rng)
    X = rng.standard_normal((20, 500))  # wide enough to be screened
    yield X, 1.0 * (X[:, 0] > 0)


@pytest.mark.parametrize("penalty", [*map(as_penalty, PENALTIES)], ids=str)
def test_a_grid_gives_what_each_alpha_gives_alone(penalty, monkeypatch):
    slow = []
    for problem in (OfRows, OfMoments):

        def counted(self, penalty, alpha, start, surely=problem.surely):
            slow.append(alpha)
            return surely(self, penalty, alpha, start)

        monkeypatch.setattr(problem, "surely", counted)
    rng, ratio = np.random.default_rng(2), penalty.l1_ratio
    alphas = rng.permutation(np.r_[np.geomspace(2, 1e-4, 30), 0.01, 0.01])
    for X, y in grid_tables(rng):
        Z = standardised(X)
        with_ones = np.column_stack([np.ones(len(y)), Z])
        is_free = np.arange(with_ones.shape[1]) == 0
        labels = Logistic(Z, y).with_columns(with_ones.T.copy(), Factors(*[1.0 * ~is_free] * 2))
        for alpha, w in zip(alphas, glm_path(labels, penalty, alphas).weights, strict=True):
            assert breach(with_ones, y, w, ratio, alpha * ~is_free) < 2e-9
        squares = Quadratic.from_regression(Z, y - y.mean())
        found = grid_path(squares, penalty, alphas).weights
        for alpha, w in zip(alphas[:5], found, strict=False):
            assert Z @ w == pytest.approx(
                Z @ solve(squares, penalty, alpha=alpha).weights, abs=1e-6
            )
    assert np.count_nonzero(slow) < 10, "the compiled steps should settle nearly all by themselves"
