"""The estimators behave as scikit-learn expects, and agree with it and with glmnet."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from reference import DATA, ROOT
from scipy.special import expit
from sklearn import linear_model
from sklearn.base import clone
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import parametrize_with_checks

from whyzero import LinearClassifier, LinearRegressor, cross_validate

DIABETES = pd.read_csv(ROOT / "resources/diabetes.csv")
MADE = pd.read_csv(DATA / "glmnet/rows.csv")
X = MADE.filter(regex="^x").to_numpy()
GLMNET = json.loads((DATA / "glmnet/fits.json").read_text())


def estimator(loss, **parameters):
    if loss == "logistic":
        return LinearClassifier(**parameters)
    return LinearRegressor(loss=loss, **parameters)


def whole(model):
    return np.r_[model.intercept_, np.ravel(model.coef_)]


@parametrize_with_checks(
    [
        LinearRegressor(),
        LinearRegressor(0.01, l1_ratio=0.5, standardize=False),
        LinearRegressor(0.01, loss="poisson"),
        LinearClassifier(),
        LinearClassifier(0.01, l1_ratio=0),
    ]
)
def test_the_common_checks(estimator, check):
    check(estimator)


def name_of(case):
    return " ".join(f"{key}={value}" for key, value in case.items() if not isinstance(value, list))


def as_in_glmnet(case, **parameters):
    """By the table in docs/estimators.md. glmnet rescales its factors to a mean of 1."""
    factors = np.array(case["penalty.factor"])
    ours = {"l1_ratio": case["alpha"], "penalty_factor": factors / factors.mean()}
    model = estimator(case["loss"], fit_intercept=case["intercept"], **ours, **parameters)
    given = {"sample_weight": MADE.weight, "offset": MADE.offset} if case["weighted"] else {}
    return model.fit(X, MADE[case["loss"]], **given)


@pytest.mark.parametrize("case", GLMNET["fits"], ids=name_of)
def test_standardised_fits_agree_with_glmnet(case):
    alpha = case["lambda"]
    if case["loss"] == "squared" and case["alpha"] == 0:
        weights, y = (
            (MADE.weight, MADE.squared - MADE.offset) if case["weighted"] else (None, MADE.squared)
        )
        centre = np.average(y, weights=weights) * case["intercept"]
        alpha /= np.average((y - centre) ** 2, weights=weights) ** 0.5
    found = whole(as_in_glmnet(case, alpha=alpha))
    assert found == pytest.approx(case["coef"], abs=1e-6)
    assert ((found == 0) == (np.array(case["coef"]) == 0)).all()


@pytest.mark.parametrize("case", GLMNET["curves"], ids=name_of)
def test_validation_agrees_with_cv_glmnet(case):
    """The folds differ in size."""
    rows = np.arange(len(X))
    splits = [(rows[MADE.fold != fold], rows[MADE.fold == fold]) for fold in {*MADE.fold}]
    model = as_in_glmnet(case, alphas=case["lambda"], cv=splits, choose="one-standard-error")
    assert model.cv_errors_ == pytest.approx(case["cvm"], rel=1e-6)
    assert model.cv_standard_errors_ == pytest.approx(case["cvsd"], rel=1e-5)
    assert model.alpha_ == case["lambda.1se"]


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("is_weighted", [True, False])
@pytest.mark.parametrize(
    ("loss", "ratio"),
    [
        ("squared", 1),
        ("squared", 0.4),
        ("squared", 0),
        ("logistic", 1),
        ("logistic", 0.4),
        ("logistic", 0),
        ("poisson", 0),
    ],
)
def test_unstandardised_fits_agree_with_scikit_learn(loss, ratio, is_weighted, fit_intercept):
    """By the table in docs/estimators.md."""
    alpha, weights = 0.03, MADE.weight.to_numpy() if is_weighted else None
    total = weights.sum() if is_weighted else len(X)
    exactly = {"tol": 1e-13, "max_iter": 10**6, "fit_intercept": fit_intercept}
    if loss == "logistic":
        theirs = linear_model.LogisticRegression(
            C=1 / (total * alpha), l1_ratio=ratio, solver="saga", random_state=0, **exactly
        )
    elif loss == "poisson":
        theirs = linear_model.PoissonRegressor(alpha=alpha, solver="newton-cholesky", **exactly)
    elif ratio == 0:
        theirs = linear_model.Ridge(total * alpha, **exactly)
    else:
        theirs = linear_model.ElasticNet(alpha, l1_ratio=ratio, **exactly)
    ours = estimator(
        loss, alpha=alpha, l1_ratio=ratio, standardize=False, fit_intercept=fit_intercept
    )
    found, expected = (whole(each.fit(X, MADE[loss], weights)) for each in (ours, theirs))
    assert found == pytest.approx(expected, abs=1e-6)


def hard_problem(rng, loss):
    rows, size = [(40, 6), (30, 320), (3000, 20)][rng.integers(3)]
    features = rng.normal(size=(rows, size)) + rng.normal(size=(rows, 1))
    eta, offset = features[:, :2] @ [0.8, -0.5], rng.normal(size=rows) / 3
    y = {
        "squared": eta + rng.normal(size=rows),
        "logistic": 1.0 * (rng.random(rows) < expit(eta)),
        "poisson": rng.poisson(np.exp(eta) * 10 ** rng.uniform(0, 5)) * 1.0,
    }[loss]
    features[:, 3], features[:, 4] = features[:, 0], 2.0
    features = (features + rng.normal(size=size)) * 10 ** rng.uniform(-2, 2, size)
    factors = np.r_[0, 10 ** rng.uniform(-1.5, 1.5, size - 1)]
    return features, y, rng.integers(0, 4, rows) * 1.0, offset, factors


@pytest.mark.parametrize("loss", ["squared", "logistic", "poisson"])
@pytest.mark.parametrize("seed", range(12))
def test_every_point_of_a_path_meets_the_kkt_conditions(loss, seed):
    """With weights, offsets, factors, copies and a constant; worked out apart from the solvers."""
    rng = np.random.default_rng(seed)
    features, y, weights, offset, factors = hard_problem(rng, loss)
    ratio, standardize = [1, 0.5, 0][seed % 3], bool(seed % 2)
    alphas = np.geomspace(1, 1e-3, 8) * y.std()
    model = estimator(
        loss, l1_ratio=ratio, penalty_factor=factors, standardize=standardize, alphas=alphas, cv=2
    ).fit(features, y, weights, offset)
    weights = weights / weights.sum()
    deviation = lambda values: np.sqrt(weights @ (values - weights @ values) ** 2)  # noqa: E731
    units = deviation(features) if standardize else 1
    of_target = deviation(y - offset) if loss == "squared" and standardize and ratio else 1
    for alpha, coef, intercept in zip(alphas, model.coef_path_, model.intercept_path_, strict=True):
        eta = features @ coef + intercept + offset
        mean = {"squared": lambda eta: eta, "logistic": expit, "poisson": np.exp}[loss](eta)
        residuals, terms = weights * (y - mean), weights * (np.abs(y) + np.abs(mean))
        kink = alpha * ratio * factors * units
        rest = residuals @ features - alpha * (1 - ratio) * factors * units**2 * coef / of_target
        violations = np.where(coef, np.abs(rest - kink * np.sign(coef)), np.abs(rest) - kink)
        assert (violations <= 1e-8 * (terms @ np.abs(features))).all()
        assert abs(residuals.sum()) <= 1e-8 * terms.sum()


def test_counts_that_a_feature_separates_have_no_unpenalised_fit():
    flag, y = np.r_[np.ones(5), np.zeros(20)][:, None], np.r_[np.zeros(5), np.arange(20) % 4]
    with pytest.raises(ValueError, match="separable"):
        LinearRegressor(0, loss="poisson").fit(flag, y)
    y[0] = 1
    assert whole(LinearRegressor(0, loss="poisson").fit(flag, y)) == pytest.approx(
        np.log([1.5, 0.2 / 1.5])
    )


@pytest.mark.parametrize("alpha", [0.1, None])
def test_an_unpenalised_feature_that_separates_the_classes_is_refused(alpha):
    rng = np.random.default_rng(0)
    features, y = rng.normal(size=(60, 3)), np.arange(60) % 2
    features[:, 0] = y * (np.arange(60) < 20)
    with pytest.raises(ValueError, match="penalty_factor is 0 separate"):
        LinearClassifier(alpha, penalty_factor=[0, 1, 1]).fit(features, y)
    features[0, 0] = 1  # Only the fold that leaves this row out is now separable.
    assert LinearClassifier(alpha, penalty_factor=[0, 1, 1]).fit(features, y).coef_[0, 0] > 0


def test_in_a_pipeline_a_search_and_a_selector():
    features, y = DIABETES.drop(columns="y"), DIABETES.y
    search = GridSearchCV(
        make_pipeline(PolynomialFeatures(include_bias=False), LinearRegressor()),
        {"linearregressor__alpha": [100, 1], "linearregressor__l1_ratio": [1, 0.5]},
    ).fit(features, y)
    assert search.best_params_["linearregressor__alpha"] == 1
    assert cross_val_score(LinearClassifier(), features, y > 140).mean() > 0.7
    selector = SelectFromModel(LinearRegressor(5.4)).fit(features, y)
    used = features.columns[selector.estimator_.coef_ != 0].tolist()
    assert selector.get_feature_names_out().tolist() == used == ["sex", "bmi", "bp", "s3", "s5"]
    model = pickle.loads(pickle.dumps(clone(LinearRegressor()).fit(features, y)))
    assert model.feature_names_in_.tolist() == features.columns.tolist()
    with pytest.raises(ValueError, match="feature names"):
        model.predict(features.iloc[:, ::-1])


def test_the_path_and_the_choice():
    y, splitter = MADE.squared, GroupKFold(3)
    model = LinearRegressor(cv=splitter).fit(X, y, groups=MADE.fold)
    ids = np.empty(len(y))
    for fold, (_, testing) in enumerate(splitter.split(X, y, MADE.fold)):
        ids[testing] = fold
    curve = cross_validate(X, y, folds=ids)
    assert model.cv_errors_ == pytest.approx(curve.errors) and model.alpha_ == curve.minimum
    assert model.coef_path_.shape == (101, X.shape[1]) and not model.coef_path_[0].any()
    assert whole(model) == pytest.approx(whole(LinearRegressor(model.alpha_).fit(X, y)))
    assert not hasattr(model.set_params(alpha=1).fit(X, y), "alphas_")


@pytest.mark.parametrize("loss", ["squared", "logistic", "poisson"])
def test_a_relaxed_fit_is_a_blend_with_the_unpenalised_one(loss):
    y = MADE[loss]
    relaxed = estimator(loss, alpha=0.15, relax=True, cv=KFold(4)).fit(X, y)
    shrunk = whole(estimator(loss, alpha=0.15).fit(X, y))
    free = np.zeros_like(shrunk)
    free[shrunk != 0] = whole(estimator(loss, alpha=0).fit(X[:, shrunk[1:] != 0], y))
    assert relaxed.gamma_ < 1
    assert whole(relaxed) == pytest.approx(relaxed.gamma_ * shrunk + (1 - relaxed.gamma_) * free)


def test_relaxing_finds_fewer_features_where_the_truth_is_sparse():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(100, 200))
    y = features[:, :5].sum(axis=1) + 0.5 * rng.normal(size=100)
    plain, relaxed = (LinearRegressor(relax=relax).fit(features, y) for relax in (False, True))
    assert 5 <= np.count_nonzero(relaxed.coef_) < np.count_nonzero(plain.coef_) / 2
    assert relaxed.cv_errors_.min() < plain.cv_errors_.min()


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_standardised_columns_may_have_any_size(size):
    usual, extreme = (LinearRegressor(0.1).fit(each, MADE.squared) for each in (X, size * X))
    assert extreme.coef_ * size == pytest.approx(usual.coef_)


@pytest.mark.parametrize(
    ("parameters", "given", "cause"),
    [
        ({"alpha": -1}, {}, "alpha must be"),
        ({"l1_ratio": 2}, {}, "l1_ratio must be"),
        ({"loss": "logistic"}, {}, "'squared' or 'poisson'"),
        ({"loss": "poisson"}, {}, "must not be negative"),
        ({"choose": "best"}, {}, "choose must be"),
        ({"relax": "no"}, {}, "True or False"),
        ({"alphas": []}, {}, "alphas must be a list"),
        ({"penalty_factor": [1, 2]}, {}, "penalty_factor must have shape"),
        ({"penalty_factor": -1}, {}, "penalty_factor must not be negative"),
        ({}, {"sample_weight": -MADE.weight}, "sample_weight must not be negative"),
        ({}, {"offset": MADE.offset * np.nan}, "offset must be finite"),
    ],
)
def test_bad_input(parameters, given, cause):
    with pytest.raises(ValueError, match=cause):
        LinearRegressor(**parameters).fit(X, MADE.squared, **given)


def test_an_offset_cannot_be_forgotten_in_a_prediction():
    model = LinearRegressor(0.1, loss="poisson").fit(X, MADE.poisson, offset=MADE.offset)
    assert model.predict(X, MADE.offset).mean() == pytest.approx(MADE.poisson.mean())
    with pytest.raises(ValueError, match="fitted with an offset"):
        model.predict(X)
