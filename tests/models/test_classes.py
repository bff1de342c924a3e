"""The multinomial loss, and every loss beside glmnet on real tables."""

import json

import numpy as np
import pytest
from real_problems import ALPHA, ANSWERS, PREDICTED, real_problems
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, StratifiedKFold

from whyzero import LinearClassifier, LinearRegressor, cross_validate, solve
from whyzero.models.fitting import fit_all
from whyzero.models.problem import Problem
from whyzero.solvers.losses import LOSSES

PROBLEMS, GLMNET = real_problems(), json.loads(ANSWERS.read_text())
WINE, KINDS, WEIGHTS = PROBLEMS["multinomial wine"]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("name", PROBLEMS)
def test_real_tables_are_predicted_as_by_glmnet(name, is_weighted):
    (X, y, weights), loss = PROBLEMS[name], name.split()[0]
    weights = weights if is_weighted else None
    if loss in ("squared", "poisson"):
        found = LinearRegressor(ALPHA, loss=loss).fit(X, y, weights).predict(X)
    else:
        found = LinearClassifier(ALPHA).fit(X, y, weights).predict_proba(X)
        found = found[:, 1] if loss == "logistic" else found
    assert found[PREDICTED].ravel() == pytest.approx(GLMNET[name][is_weighted], rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("ratio", [1, 0.4, 0])
def test_unstandardised_probabilities_are_those_of_scikit_learn(ratio):
    X = (WINE - WINE.mean(axis=0)) / WINE.std(axis=0) * np.linspace(0.5, 2, 13)
    theirs = LogisticRegression(
        C=1 / (0.03 * WEIGHTS.sum()), l1_ratio=ratio, solver="saga", tol=1e-12, max_iter=10**6
    )
    ours = LinearClassifier(0.03, l1_ratio=ratio, standardize=False)
    found, expected = (each.fit(X, KINDS, WEIGHTS) for each in (ours, theirs))
    assert found.predict_proba(X) == pytest.approx(expected.predict_proba(X), abs=1e-6)
    assert found.coef_ == pytest.approx(expected.coef_, abs=1e-6)


def hard_problem(rng):
    rows, size = [(60, 6), (40, 320), (1500, 12)][rng.integers(3)]
    X, classes = rng.normal(size=(rows, size)) + rng.normal(size=(rows, 1)), rng.integers(3, 7)
    y = (X[:, :3] @ rng.normal(size=(3, classes)) + rng.gumbel(size=(rows, classes))).argmax(1)
    y[: 4 * classes] = np.arange(4 * classes) % classes
    X[:, 3], X[:, 4] = X[:, 1], 2.0
    return np.column_stack([X, np.eye(3)[rng.integers(3, size=rows)]]), y


@pytest.mark.parametrize("seed", range(12))
def test_every_point_of_a_path_meets_the_kkt_conditions(seed):
    """With weights, offsets, copies, levels and a free term; worked out apart from the solvers."""
    rng = np.random.default_rng(seed)
    (X, y), ratio, alphas = hard_problem(rng), [1, 1, 0.5, 0][seed % 4], np.geomspace(0.3, 1e-3, 8)
    weights, offset = rng.uniform(0.2, 2, len(y)), rng.normal(size=(len(y), y.max() + 1)) / 3
    factors = np.r_[seed % 3 > 0, np.ones(X.shape[1] - 1)]
    model = LinearClassifier(l1_ratio=ratio, penalty_factor=factors, alphas=alphas, cv=2)
    model.fit(X, y, weights, offset)
    weights /= weights.sum()
    units = np.sqrt(weights @ (X - weights @ X) ** 2)
    for alpha, coef, intercept in zip(alphas, model.coef_path_, model.intercept_path_, strict=True):
        shares = softmax(X @ coef.T + intercept + offset, axis=1)
        residuals = weights * (np.eye(len(coef))[y] - shares).T
        kink = alpha * ratio * factors * units
        rest = residuals @ X - alpha * (1 - ratio) * factors * units**2 * coef
        violations = np.where(coef, np.abs(rest - kink * np.sign(coef)), np.abs(rest) - kink)
        assert (violations <= 1e-8 * np.abs(residuals).sum(axis=0) @ np.abs(X)).all()
        assert np.abs(residuals.sum(axis=1)).max() <= 1e-8 * np.abs(residuals).sum()


@pytest.mark.parametrize("classes", [3, 4])
def test_the_names_of_the_classes_do_not_sway_the_coefficients(classes):
    """With an even count, L1 ties over a range of shifts."""
    X, y, _ = PROBLEMS["multinomial digits"]
    X, y = X[y < classes], y[y < classes]
    order = np.roll(np.arange(classes), 1)
    first, second = (LinearClassifier(0.003).fit(X, each) for each in (y, order[y]))
    assert second.coef_[order] == pytest.approx(first.coef_, abs=1e-6)
    assert ((second.coef_[order] == 0) == (first.coef_ == 0)).all()
    assert second.intercept_[order] == pytest.approx(first.intercept_, abs=1e-5)


def test_the_error_of_validation_is_the_deviance_of_fits_on_the_other_folds():
    names, alphas = np.array(["c", "a", "b"])[KINDS], [0.1, 0.01]
    model = LinearClassifier(alphas=alphas, cv=4).fit(WINE, names)
    expected, ids = np.zeros(2), np.zeros(len(names))
    for fold, (fitted, tested) in enumerate(StratifiedKFold(4).split(WINE, names)):
        ids[tested] = fold
        for place, alpha in enumerate(alphas):
            one = LinearClassifier(alpha).fit(WINE[fitted], names[fitted])
            deviance = 2 * log_loss(names[tested], one.predict_proba(WINE[tested]))
            expected[place] += deviance * len(tested) / len(names)
    assert model.cv_errors_ == pytest.approx(expected)
    curve = cross_validate(WINE, KINDS, loss="multinomial", folds=ids, alphas=alphas)
    assert curve.errors == pytest.approx(expected)
    assert model.coef_path_.shape == (2, 3, 13) and (model.predict(WINE) == names).mean() > 0.98


def test_with_no_penalty_overlapping_classes_have_a_fit_and_separate_ones_none():
    found = LinearClassifier(0).fit(WINE[:, :2], KINDS)
    expected = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    assert found.coef_ == pytest.approx(expected.fit(WINE[:, :2], KINDS).coef_, abs=1e-6)
    with pytest.raises(ValueError, match="separable"):
        LinearClassifier(0).fit(WINE, KINDS)


def test_a_relaxed_fit_is_a_blend_with_the_unpenalised_one():
    X = WINE[:, 1:5]
    relaxed, shrunk = (LinearClassifier(0.17, relax=each).fit(X, KINDS) for each in (True, False))
    used = shrunk.coef_.any(axis=0)
    free = LinearClassifier(0).fit(X[:, used], KINDS)
    assert relaxed.gamma_ < 1 and not used.all() and not relaxed.coef_[:, ~used].any()
    expected = relaxed.gamma_ * shrunk.coef_[:, used] + (1 - relaxed.gamma_) * free.coef_
    assert relaxed.coef_[:, used] == pytest.approx(expected)


def test_a_class_that_a_fold_would_lack_is_named():
    with pytest.raises(ValueError, match="class 'first' is too rare to validate"):
        LinearClassifier(cv=KFold(3)).fit(WINE, np.array(["first", "second", "third"])[KINDS])
    with pytest.raises(ValueError, match="all labels outside each fold"):
        cross_validate(WINE, KINDS, loss="multinomial", folds=KINDS)
    with pytest.raises(ValueError, match="no row has the label 0"):
        cross_validate(WINE, KINDS + 1, loss="multinomial")
    with pytest.raises(ValueError, match="a column for each class"):
        LinearClassifier(0.1).fit(WINE, KINDS, offset=WEIGHTS)


@pytest.mark.parametrize("seed", [10, 11])
def test_few_rows_that_a_weak_penalty_all_but_separates_have_a_certified_fit(seed):
    """In these two, Newton's steps never settle, since rows that are fitted perfectly drift."""
    rng, y = np.random.default_rng(seed), np.arange(44) % 6
    levels = np.eye(6)[rng.integers(6, size=(2, 44))]
    X = np.column_stack([*levels, y + 2 * rng.normal(size=44), rng.normal(size=(44, 2))])
    fit = fit_all(Problem(X, 1.0 * y, LOSSES["multinomial"]))
    assert solve(fit._glm, "l1", alpha=3e-5).residual <= 1e-9


def test_a_sparse_matrix_may_have_no_column_in_use():
    model = LinearClassifier(alphas=[1]).fit(sparse.csr_array(WINE), KINDS)
    assert model.predict_proba(WINE[:1])[0] == pytest.approx(np.bincount(KINDS) / len(KINDS))
