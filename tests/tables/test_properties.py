"""Seeded tables with awkward terms: each is fitted, at its optimum, whatever its units."""

import numpy as np
import pandas as pd
import pytest
from reference import standardised
from scipy.special import expit

from whyzero import SolverError, cli, cross_validate, fit_table
from whyzero.models import squared_fit
from whyzero.solvers import L2, l1_path


def awkward(seed, rows, size):
    """Constant, duplicated, rare and partly empty columns, among ordinary ones."""
    rng = np.random.default_rng([seed, size])
    X = rng.normal(size=(rows, size))
    for place in range(1, size):
        match place % 7 if place < 8 else rng.integers(12):
            case 1:
                X[:, place] = np.arange(rows) == rng.integers(rows)  # constant in some fold
            case 2:
                X[:, place] = 3 - 2 * X[:, rng.integers(place)]
            case 3:
                X[:, place] = rng.random(rows) < 3 / rows
            case 4:
                X[:, place] = 7.0
            case 5:
                X[rng.random(rows) < 0.1, place] = np.nan
            case 6:
                X[:, place] = X[:, rng.integers(place, size=2)].sum(axis=1)
    table = pd.DataFrame(X).add_prefix("x")
    return table.assign(y=2 * table.x0 + rng.normal(size=rows)), rng


def quick(table, **options):
    return fit_table(table, "y", repeats=1, folds=3, progress=False, **options)


SHAPES = [(30, 5), (400, 5), (40, 60), (300, 60), (1100, 230), (120, 400), (600, 400)]


@pytest.mark.parametrize(
    ("shape", "is_yes_or_no"),
    [*((shape, False) for shape in SHAPES), ((60, 5), True), ((300, 60), True), ((80, 400), True)],
    ids=str,
)
def test_no_verdict_depends_on_units(shape, is_yes_or_no):
    table, rng = awkward(0, *shape)
    options = {"l1_ratio": rng.choice([1, 0.5]) if shape[1] < 100 else 1}
    rescaled = table * rng.choice([-1e6, 1e-7, 3.7], table.shape[1])
    if is_yes_or_no:
        table["y"] = rescaled["y"] = table.y > 0
    first, second = quick(table, **options), quick(rescaled, **options)
    columns = ["verdict", "joint_verdict", "zero_frequency"]
    pd.testing.assert_frame_equal(first.features[columns], second.features[columns])
    assert first.held_out.explained[0] == pytest.approx(second.held_out.explained[0], abs=1e-6)
    assert first.held_out.error.notna().all()
    assert first.held_out.explained[0] > 0.1


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("alpha", [0, 0.05])
def test_the_fit_is_the_optimum(shape, alpha):
    table, _ = awkward(1, *shape)
    table = table.dropna(axis=1)
    found = quick(table, alpha=alpha)
    X = standardised(table.drop(columns="y").to_numpy())
    weights = found.coefficients.l1[1:].to_numpy()
    neg_gradients = (table.y - found.predict(table)).to_numpy() @ X / len(X)
    assert np.abs(neg_gradients).max() <= alpha + 1e-8
    assert neg_gradients[weights != 0] == pytest.approx(
        alpha * np.sign(weights[weights != 0]), abs=1e-8
    )


@pytest.mark.parametrize("size", [5, 230])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_column_of_ones_changes_no_error(size, penalty):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, size)), rng.normal(size=400)
    plain, with_ones = (
        cross_validate(each, y, penalty, alphas=[0.1, 0]) for each in (X, np.c_[X, np.ones(400)])
    )
    assert with_ones.errors == pytest.approx(plain.errors, rel=1e-9)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize("size", [1e200, 1e-200, 1e307])
def test_validation_takes_columns_of_any_size(loss, size):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 4))
    y = 1.0 * (rng.random(100) < expit(2 * X[:, 0]))
    X[3, 0] = np.nan
    usual, extreme = (cross_validate(each, y, loss=loss) for each in (X, X * [size, size, 1, 1]))
    assert extreme.errors == pytest.approx(usual.errors, rel=1e-8)


def test_an_alpha_of_0_leaves_the_others_alone():
    X = np.random.default_rng(0).normal(size=(60, 3))
    y = X[:, 0] + X[:, 1] > 0
    without, with_zero = (
        cross_validate(X, y, loss="logistic", alphas=alphas) for alphas in ([1, 1e-8], [1, 1e-8, 0])
    )
    assert with_zero.errors.tolist() == [*without.errors, np.inf]
    assert with_zero.chosen == without.chosen


def fail(*_, **__):
    raise SolverError("no certified answer")


def test_a_failed_fit_with_no_penalty_costs_only_its_own_row(monkeypatch, tmp_path):
    table, at = awkward(0, 60, 8)[0], squared_fit.SquaredFit.at
    expected = quick(table)
    monkeypatch.setattr(
        squared_fit,
        "l1_path",
        lambda loss, down_to=0: (l1_path if down_to else fail)(loss, down_to=down_to),
    )
    monkeypatch.setattr(
        squared_fit.SquaredFit,
        "at",
        lambda fit, penalty, alphas: (fail if penalty == L2 and not alphas.all() else at)(
            fit, penalty, alphas
        ),
    )
    found = quick(table)
    assert found.features.equals(expected.features)
    assert found.held_out.drop(2).equals(expected.held_out.drop(2))
    assert found.held_out.iloc[2, 1:].isna().all()
    found.save(tmp_path)
    assert "No error is known for least squares." in (tmp_path / "report.html").read_text()


def test_a_solver_error_is_one_line_in_the_terminal(monkeypatch):
    monkeypatch.setattr(cli, "_on_a_table", fail)
    monkeypatch.setattr("sys.argv", ["whyzero", "table", "t.csv", "--target", "y"])
    with pytest.raises(SystemExit, match=r"^whyzero: no result was written.*no certified answer"):
        cli.main()
