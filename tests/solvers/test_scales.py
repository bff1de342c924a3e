"""Losses whose coefficients differ vastly in scale, against exact fractions."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from whyzero import Quadratic, SolverError, l1_path, solve
from whyzero.solvers import L1, L2, arbitrary_precision
from whyzero.solvers.work import Work

both_penalties = pytest.mark.parametrize("penalty", ["l1", "l2"])


def exact(values):
    return np.frompyfunc(Fraction, 1, 1)(np.asarray(values, dtype=float))


def solved(matrix, side):
    table = np.column_stack([matrix, side])
    for i in range(len(table)):
        row = table[i] / table[i, i]
        table -= np.outer(table[:, i], row)
        table[i] = row
    return table[:, -1]


def exact_l1(H, pull, budget=None, alpha=0):
    """The one face of the ball on which the optimality conditions hold."""
    for signs in map(exact, product((-1, 0, 1), repeat=len(pull))):
        on, w, strength = signs != 0, 0 * pull, Fraction(alpha)
        if on.any():
            free, fall = (solved(H[on][:, on], side[on]) for side in (pull, signs))
            if budget is not None:
                strength = max((signs[on] @ free - Fraction(budget)) / (signs[on] @ fall), 0)
            w[on] = free - strength * fall
        if (signs * w > 0)[on].all() and (abs(pull - H @ w) <= strength).all():
            return w.astype(float)
    raise AssertionError("no face is optimal")


def exact_l2(H, pull, budget=None, alpha=0):
    def ridge(strength):
        return solved(H + Fraction(strength) * exact(np.eye(len(H))), pull)

    if budget is None:
        return ridge(alpha).astype(float)
    low, high = 1e-100, 1e100
    for _ in range(64):
        middle = np.sqrt(low * high)
        outside = ridge(middle) @ ridge(middle) > Fraction(budget) ** 2
        low, high = (middle, high) if outside else (low, middle)
    return ridge(high).astype(float)


EXACT = {"l1": exact_l1, "l2": exact_l2}


def scaled_losses(rng, decades):
    """Each form of one loss, with H and Hw* as fractions. Its weights are alike, or its effects."""
    size = rng.integers(2, 5)
    units = 10 ** rng.uniform(-decades, decades, size)
    units[:2] = rng.permutation([10.0**-decades, 10.0**decades])
    X = rng.normal(size=(9, size)) * units
    centre = rng.uniform(-10, 10, size) / (units if rng.random() < 0.5 else 1)
    H, y = X.T @ X / 9, X @ centre + rng.normal(size=9)
    diagonal = np.diag(H.diagonal())
    yield Quadratic(H, centre), exact(H), exact(H) @ exact(centre)
    for loss in (Quadratic(diagonal, centre), Quadratic.diagonal(H.diagonal(), centre)):
        yield loss, exact(diagonal), exact(diagonal) @ exact(centre)
    yield Quadratic.from_regression(X, y), exact(X).T @ exact(X) / 9, exact(y) @ exact(X) / 9


def check_scaled(seed, decades, penalty):
    rng = np.random.default_rng([seed, decades])
    for loss, H, pull in scaled_losses(rng, decades):
        centre = solved(H, pull).astype(float)
        own = np.abs(centre * H.diagonal().astype(float) if penalty == "l1" else H.diagonal())
        norm = np.linalg.norm(centre, {"l1": 1, "l2": 2}[penalty])
        for form in (
            {"budget": norm * rng.uniform(0, 1.1)},
            {"budget": np.abs(centre).min() * rng.uniform(0, 2)},
            {"alpha": float(rng.choice(own)) * rng.uniform(0, 1)},
        ):
            right, found = EXACT[penalty](H, pull, **form), solve(loss, penalty, **form)
            assert found.weights == pytest.approx(right, rel=1e-6, abs=1e-8 * np.abs(right).max())
            assert np.array_equal(found.weights == 0, right == 0)
            if penalty == "l1" and "alpha" in form:
                on_path = l1_path(loss).at(form["alpha"])
                assert on_path == pytest.approx(right, rel=1e-6, abs=1e-8 * np.abs(right).max())


@both_penalties
@pytest.mark.parametrize("decades", [2, 4, 6, 8])
@pytest.mark.slow
def test_against_exact_fractions(penalty, decades):
    for seed in range(25 if penalty == "l1" else 8):
        check_scaled(seed, decades, penalty)


UNLIKE = Quadratic([[1e-12, 0], [0, 1e12]], [5, 1.9])


@both_penalties
def test_the_plain_case_needs_no_arbitrary_precision(penalty, monkeypatch):
    monkeypatch.setattr(arbitrary_precision, "MAX_WORK", 0)
    found = solve(UNLIKE, penalty, budget=2)
    small = {"l1": 0.1, "l2": np.sqrt(4 - 1.9**2)}[penalty]
    assert found.weights == pytest.approx([small, 1.9], rel=1e-12)
    assert found.alpha == pytest.approx(1e-12 * (5 - small) / (1 if penalty == "l1" else small))


@pytest.mark.parametrize("penalty", [L1, L2], ids=["l1", "l2"])
@pytest.mark.parametrize("cross", [0, 0.5])
def test_a_breach_on_the_small_scale_is_seen(penalty, cross):
    loss = Quadratic([[1e-12, cross], [cross, 1e12]], [5, 1.9])
    wrong = np.array([[0, 1.9 + 5e-12 * cross]])
    work = Work(np.full(1, 2.0), np.zeros(1), np.full(1, True), wrong, np.zeros(1))
    penalty.check(loss, work, np.empty(1))
    assert work.pending[0]


def test_what_doubles_cannot_settle_is_right_or_raises(monkeypatch):
    loss = Quadratic([[1e-12, 0.5], [0.5, 1e12]], [5, 1.9])
    assert solve(loss, "l1", budget=2).weights == pytest.approx([0.1, 1.9])
    monkeypatch.setattr(arbitrary_precision, "MAX_WORK", 0)
    with pytest.raises(SolverError):
        solve(loss, "l1", budget=2)


@both_penalties
@pytest.mark.parametrize("copies", [0, 1])
def test_a_cubic_in_the_years(penalty, copies):
    years = np.arange(1990.0, 2025)
    X = np.vander(years, 4, increasing=True)
    y = np.sin(years / 5) + np.random.default_rng(0).normal(0, 0.1, 35)
    right = solved(exact(X).T @ exact(X), exact(y) @ exact(X)).astype(float)
    loss = Quadratic.from_regression(np.hstack([X, X[:, 4 - copies :]]), y)
    found = [solve(loss, penalty, **form).weights for form in ({"alpha": 0}, {"budget": 1e9})]
    for weights in [*found, l1_path(loss).at(0)]:
        assert [*weights[:3], weights[3:].sum()] == pytest.approx(right, rel=1e-9)


@pytest.mark.parametrize("shape", [(3, 6), (12, 6)])
def test_a_singular_loss_in_unlike_units_gives_the_shortest_minimiser(shape):
    rng = np.random.default_rng(shape)
    for _ in range(40):
        left, right = rng.integers(-9, 10, (shape[0], 3)), rng.integers(-9, 10, (3, 6))
        right[:, 5] = right[:, 4]
        units = 10.0 ** rng.integers(-8, 9, 6)
        X, centre = left @ right * units, rng.normal(size=6) / units
        rows = exact(right) * exact(units)
        shortest = (solved(rows @ rows.T, rows @ exact(centre)) @ rows).astype(float)
        for loss in (Quadratic(X.T @ X, centre), Quadratic.from_regression(X, X @ centre)):
            found = solve(loss, "l2", alpha=0).weights
            assert found == pytest.approx(shortest, abs=1e-7 * np.abs(shortest).max())


def test_the_path_holds_every_alpha_above_its_end():
    path = l1_path(Quadratic([[1, 0.8], [0.8, 1]], [3, 0.9]))
    assert path.at([np.inf, 1e300, 2]).tolist() == [[0, 0], [0, 0], [pytest.approx(1.72), 0]]
    with pytest.raises(ValueError, match="NaN"):
        path.at(np.nan)


@both_penalties
@pytest.mark.parametrize("shape", [(8, 20), (500, 12), (40, 300)])
def test_a_gram_matrix_of_single_precision(penalty, shape):
    rng = np.random.default_rng(shape)
    X, centre = rng.normal(size=shape).astype(np.float32), rng.normal(size=shape[1])
    X[:, 0], X[:, 3] = X[:, 1] + X[:, 2], 0
    single, double = (X / np.float32(len(X))).T @ X, X.T.astype(float) @ X / len(X)
    for form in ({"alpha": 0.3}, {"alpha": 0}, {"budget": 1}):
        found, right = (solve(Quadratic(H, centre), penalty, **form) for H in (single, double))
        assert X @ found.weights == pytest.approx(X @ right.weights, abs=1e-3)
        assert found.weights[3] == 0
    with pytest.raises(ValueError, match="negative eigenvalue"):
        Quadratic(single - np.float32(0.01) * np.eye(shape[1], dtype=np.float32), centre)
