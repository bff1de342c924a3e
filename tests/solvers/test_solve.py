import tracemalloc

import numpy as np
import pytest
from reference import ORDER, breach, by_cvxpy
from regressions import awkward_regression
from scipy.optimize import linprog

import whyzero
from whyzero import Quadratic, solve
from whyzero.solvers import L1, arbitrary_precision, as_penalty
from whyzero.solvers.l1.homotopy import by_homotopy
from whyzero.studies.plane.grid import grid_zeros

both_penalties = pytest.mark.parametrize("penalty", ["l1", "l2"])


@both_penalties
@pytest.mark.parametrize("shape", [(5, 1), (6, 2), (9, 3), (30, 10), (120, 60), (8, 20)])
@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
def test_agrees_with_cvxpy(penalty, shape):
    rng = np.random.default_rng(shape)
    for _ in range(4):
        X, y = rng.normal(size=shape), 3 * rng.normal(size=shape[0])
        centre = np.linalg.lstsq(X, y)[0]
        budget, alpha = (
            0.3 * np.linalg.norm(centre, ORDER[penalty]),
            0.2 * np.abs(X.T @ y).max() / len(y),
        )
        for loss in (Quadratic.from_regression(X, y), Quadratic(X.T @ X / len(y), centre)):
            for form in ({"budget": budget}, {"alpha": alpha}):
                found = solve(loss, penalty, **form).weights
                assert found == pytest.approx(by_cvxpy(X, y, penalty, **form), abs=2e-4)


def check_awkward(seed, penalty):
    rng = np.random.default_rng(seed)
    X, y = awkward_regression(rng)
    hessian, pull = X.T @ X / len(y), X.T @ y / len(y)
    centre = np.linalg.lstsq(X, y, rcond=1e-6)[0]
    losses = [
        (Quadratic.from_regression(X, y), pull, (np.abs(y) @ np.abs(X)).max() / len(y)),
        (Quadratic(hessian, centre), hessian @ centre, 0),
    ]
    for loss, pull, terms in losses:
        start = np.abs(pull).max() if penalty == "l1" else hessian.max()
        for share in (0, 1e-9, 0.01, 0.5, 2):
            found = solve(loss, penalty, alpha=share * start)
            assert breach(hessian, pull, found.weights, penalty, share * start, terms) <= 1e-9
            if budget := share * np.linalg.norm(centre, ORDER[penalty]):
                found = solve(loss, penalty, budget=budget)
                assert breach(hessian, pull, found.weights, penalty, found.alpha, terms) <= 1e-9
                spent = np.linalg.norm(found.weights, ORDER[penalty]) / budget
                assert spent == pytest.approx(1, abs=1e-9) or (spent < 1 and found.alpha == 0)


@both_penalties
@pytest.mark.slow
def test_ties_dependence_and_scale(penalty):
    for seed in range(1000):
        check_awkward(seed, penalty)


@both_penalties
@pytest.mark.parametrize("size", [2, 3, 8, 40])
def test_nearly_singular_batches(penalty, size):
    rng, count = np.random.default_rng(size), 6000 // size
    axes = np.linalg.qr(rng.normal(size=(count, size, size)))[0]
    curvatures = 10 ** (rng.uniform(-20, 0, (count, 1)) * rng.random((count, size)))
    hessians = axes * curvatures[:, None] @ axes.transpose(0, 2, 1)
    centres = rng.uniform(-10, 10, (count, size))
    budgets = np.linalg.norm(centres, ORDER[penalty], axis=1) * rng.uniform(0, 1.1, count)
    found = solve(Quadratic(hessians, centres), penalty, budget=budgets)
    assert found.residual.max() <= 1e-9
    for hessian, centre, weights, alpha in zip(
        hessians, centres, found.weights, found.alpha, strict=True
    ):
        assert breach(hessian, hessian @ centre, weights, penalty, alpha) <= 1e-9


@both_penalties
@pytest.mark.parametrize("size", [1, 2, 7, 50])
def test_diagonal_equals_dense(penalty, size):
    rng = np.random.default_rng(size)
    curvatures, centres = rng.integers(0, 4, (200, size)), rng.integers(-3, 4, (200, size))
    dense = Quadratic(curvatures[:, :, None] * np.eye(size), centres)
    for form in (
        {"budget": rng.integers(0, 2 * size, 200)},
        {"alpha": rng.integers(0, 5, 200)},
        {"budget": 1e-12},
    ):
        ours, theirs = (
            solve(Quadratic.diagonal(curvatures, centres), penalty, **form),
            solve(dense, penalty, **form),
        )
        assert ours.weights == pytest.approx(theirs.weights, rel=1e-9, abs=1e-12)
        if penalty == "l1":
            assert np.array_equal(ours.weights == 0, theirs.weights == 0)


@both_penalties
def test_an_answer_does_not_depend_on_its_batch(penalty):
    rng = np.random.default_rng(0)
    for size in (2, 5, 30):
        X, centres = rng.normal(size=(37, 2 * size, size)), rng.normal(size=(37, size))
        hessians = X.transpose(0, 2, 1) @ X
        together = solve(Quadratic(hessians, centres), penalty, budget=0.7).weights
        alone = [
            solve(Quadratic(*loss), penalty, budget=0.7).weights
            for loss in zip(hessians, centres, strict=True)
        ]
        assert np.array_equal(together, alone)


@both_penalties
def test_a_slack_budget_gives_the_centre(penalty):
    found = solve(Quadratic([[1e-18, 0], [0, 1]], [0.5, -0.25]), penalty, budget=10)
    assert found.weights.tolist() == [0.5, -0.25]
    assert found.alpha == 0


@pytest.mark.parametrize("shape", [(6, 15), (20, 15)])
def test_a_singular_loss_gives_the_smallest_minimiser(shape):
    rng = np.random.default_rng(shape)
    for _ in range(60):
        X, y = (
            rng.normal(size=(shape[0], 5)) @ rng.normal(size=(5, shape[1])),
            rng.normal(size=shape[0]),
        )
        shortest = np.linalg.lstsq(X, y)[0]
        least = linprog(np.ones(30), A_eq=np.hstack([X, -X]), b_eq=X @ shortest).fun
        for loss in (Quadratic.from_regression(X, y), Quadratic(X.T @ X, shortest)):
            for form in ({"alpha": 0}, {"budget": 1e6}):
                assert solve(loss, "l2", **form).weights == pytest.approx(shortest, abs=1e-8)
                assert np.abs(solve(loss, "l1", **form).weights).sum() == pytest.approx(least)


def test_columns_in_unlike_units_keep_their_digits():
    rng = np.random.default_rng(0)
    X, y, units = rng.normal(size=(40, 5)), rng.normal(size=40), 10.0 ** np.array([-6, 6, 0, -3, 3])
    exact = np.linalg.solve(X.T @ X / 40 + np.diag(1e-12 / units**2), X.T @ y / 40) / units
    found = solve(Quadratic.from_regression(X * units, y), "l2", alpha=1e-12)
    assert found.weights == pytest.approx(exact, rel=1e-9, abs=0)
    found = solve(Quadratic.from_regression(X * units, y), "l1", alpha=1e-13)
    assert found.weights == pytest.approx(np.linalg.lstsq(X, y)[0] / units, rel=1e-3, abs=0)


@both_penalties
def test_no_square_matrix_is_formed(penalty):
    rng, size = np.random.default_rng(0), 50_000
    X, y = rng.normal(size=(10, size)), rng.normal(size=10)
    tracemalloc.start()
    for loss in (Quadratic.from_regression(X, y), Quadratic.diagonal(X[0] ** 2, X[1])):
        for form in ({"alpha": 0}, {"budget": 0.01}):
            assert solve(loss, penalty, **form).residual <= 1e-9
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * size**2 / 50


def test_a_wrong_answer_is_refined_or_refused(monkeypatch):
    def sloppy(losses, work):
        by_homotopy(losses, work)
        work.weights[1] *= 1 + 1e-6

    losses = Quadratic([[[1, 0.8], [0.8, 1]]] * 3, [[3, 0.9]] * 3)
    monkeypatch.setattr(type(L1), "methods", lambda *_: [sloppy, by_homotopy])
    assert solve(losses, "l1", alpha=1).weights[1] == pytest.approx([22 / 9, 31 / 90], rel=1e-14)
    monkeypatch.setattr(type(L1), "methods", lambda *_: [sloppy])
    assert solve(losses, "l1", alpha=1).weights[1].tolist() == pytest.approx([22 / 9, 31 / 90])
    monkeypatch.setattr(arbitrary_precision, "MAX_WORK", 0)
    with pytest.raises(whyzero.SolverError, match="loss 1 of 3"):
        solve(losses, "l1", alpha=1)


def test_a_loss_keeps_its_own_copy():
    hessian, centre = np.eye(2), np.array([3.0, 1.0])
    loss = Quadratic(hessian, centre)
    hessian[:], centre[:] = np.nan, np.nan
    assert solve(loss, "l1", budget=1).weights.tolist() == [1, 0]


UNIT = ([[1, 0], [0, 1]], [1, 2])


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Quadratic([[1, np.nan], [0, 1]], [1, 2]), "NaN"),
        (lambda: Quadratic(np.eye(2), [1, np.inf]), "centre must be finite"),
        (lambda: Quadratic(np.eye(3), [1, 2]), "shape"),
        (lambda: Quadratic(np.eye(2) * 1j, [1, 2]), "real numbers"),
        (lambda: Quadratic([[1e-9, 5e-10], [0, 1e-9]], [1, 2]), "not symmetric"),
        (
            lambda: Quadratic([np.eye(2), [[1, 2], [2, 1]]], np.ones((2, 2))),
            "loss 1 is not positive",
        ),
        (lambda: Quadratic([[0, 1e-9], [1e-9, 0]], [1, 2]), "not positive"),
        (lambda: Quadratic.diagonal([1, -1], [1, 2]), "negative"),
        (lambda: Quadratic.diagonal([1, 1, 1], [1, 2]), "shape"),
        (lambda: Quadratic.from_regression(np.ones((3, 2)), [1, 2]), "shapes"),
        (lambda: solve(Quadratic(*UNIT), "l3", budget=1), "penalty"),
        (lambda: solve(Quadratic(*UNIT), "l1"), "exactly one"),
        (lambda: solve(Quadratic(*UNIT), "l1", budget=1, alpha=1), "exactly one"),
        (lambda: solve(Quadratic(*UNIT), "l1", budget=-1), "negative"),
        (lambda: solve(Quadratic(*UNIT), "l2", alpha=np.nan), "NaN"),
        (lambda: solve(Quadratic(*UNIT), "l2", alpha=[1, 2]), "one per loss"),
        (lambda: whyzero.l1_path(Quadratic.diagonal(*[np.ones((2, 2))] * 2)), "one loss"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


@both_penalties
def test_the_grid_is_the_published_search(penalty):
    rng = np.random.default_rng(0)
    a, b, c, w0, h0 = rng.uniform([1, 1, -1.9, -10, -10], [10, 10, 1.9, 10, 10], (3000, 5)).T
    share = np.linspace(0, 1, 25)
    x, y = (
        (share, 1 - share)
        if penalty == "l1"
        else (np.cos(share * np.pi / 2), np.sin(share * np.pi / 2))
    )
    w, h = 2 * np.r_[x, x, -x, -x][:, None], 2 * np.r_[y, -y, y, -y][:, None]
    best = np.argmin(a * (w - w0) ** 2 + b * (h - h0) ** 2 + c * (w - w0) * (h - h0), axis=0)
    losses = Quadratic(np.array([[2 * a, c], [c, 2 * b]]).T, np.c_[w0, h0])
    assert np.array_equal(
        grid_zeros(losses, as_penalty(penalty), 2.0, 25), np.isin(best % 25, [0, 24])
    )
