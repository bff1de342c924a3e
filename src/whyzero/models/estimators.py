"""Linear models behind scikit-learn's interface."""

from numbers import Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.model_selection import check_cv
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from whyzero.arrays import Floats
from whyzero.models.arguments import (
    checked_alphas,
    checked_offset,
    one_for_each,
    row_weights,
    sparse_copy,
)
from whyzero.models.curves import Curve
from whyzero.models.fit import Fit, Fitted
from whyzero.models.fitting import fit_all, penalty_of
from whyzero.models.problem import (
    LARGEST,
    SMALLEST,
    Problem,
    check_target,
    rescaled,
    unit_rescaling,
)
from whyzero.models.relaxing import blends, relaxed_curves
from whyzero.models.resampling import Fold
from whyzero.models.validation import alpha_grid, curves_at, whole_curves
from whyzero.solvers.glm.columns import Matrix, is_sparse
from whyzero.solvers.losses import LOSSES, Loss
from whyzero.solvers.penalty import as_parameter

Choice = Literal["minimum", "one-standard-error"]
OF_VALIDATION = ("alphas_", "coef_path_", "intercept_path_", "cv_errors_", "cv_standard_errors_")
AS_FITTED = {"dtype": np.float64, "order": "C", "accept_sparse": "csr"}
PARAMETERS = """
    alpha : float or None
        The strength of the penalty. None chooses it by cross-validation.
    l1_ratio : from 0 to 1
        1 is the lasso, 0 is ridge, and anything between is the elastic net.
    penalty_factor : shape (n_features,) or None
        What each feature's penalty is multiplied by. It is not rescaled, and 0 leaves it free.
    relax : bool
        The relaxed lasso: whether to validate a blend of the optimum with the unpenalised fit
        on its non-zero features. It validates even where `alpha` is given.
    standardize : bool
        True gives glmnet's objective, and False gives scikit-learn's.
    fit_intercept : bool
        Whether there is an intercept, which is never penalised.
    cv : int, splitter or list of splits
        As in scikit-learn, so a number means folds of consecutive rows.
    alphas : list of floats or None
        Those to validate if `alpha` is None. By default 101, and without `relax` more while the
        error still falls.
    choose : "minimum" or "one-standard-error"
        The alpha of the lowest error, or the largest within a standard error of that.

    Attributes
    ----------
    coef_, intercept_, alpha_
        The model, in the units of X. A zero is exactly 0.0.
    gamma_
        The penalised fit's share of the blend. It is 1 without `relax`.
    alphas_, coef_path_, intercept_path_, cv_errors_, cv_standard_errors_
        After validation, with a row for each alpha, from strong to weak. The error is the mean
        deviance, which under least squares is the mean squared error.
"""


def _in_own_units(fit: Fit, fitted: Fitted) -> tuple[Floats, Floats]:
    if fit.is_anchored:
        raise ValueError(
            "the features whose penalty_factor is 0 separate the targets, so there is no optimum. "
            "Give them a small factor"
        )
    return fit.in_own_units(fitted)


class _LinearModel(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        alpha: float | None = None,
        *,
        l1_ratio: float = 1.0,
        penalty_factor: ArrayLike | None = None,
        relax: bool = False,
        standardize: bool = True,
        fit_intercept: bool = True,
        cv: Any = 5,
        alphas: ArrayLike | None = None,
        choose: Choice = "minimum",
    ) -> None:
        self.alpha, self.l1_ratio, self.penalty_factor = alpha, l1_ratio, penalty_factor
        self.relax, self.standardize, self.fit_intercept = relax, standardize, fit_intercept
        self.cv, self.alphas, self.choose = cv, alphas, choose

    @property
    def penalty(self) -> str:
        """By this, `SelectFromModel` knows to select the non-zero coefficients."""
        return "l1" if self.l1_ratio else "l2"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        if self.alpha is not None and not (
            isinstance(self.alpha, Real) and 0 <= self.alpha < np.inf
        ):
            raise ValueError(f"alpha must be None or a finite number from 0, not {self.alpha!r}")
        if self.choose not in ("minimum", "one-standard-error"):
            raise ValueError(
                f"choose must be 'minimum' or 'one-standard-error', not {self.choose!r}"
            )
        for name in ("relax", "standardize", "fit_intercept"):
            if not isinstance(value := getattr(self, name), bool | np.bool_):
                raise ValueError(f"{name} must be True or False, not {value!r}")

    def _folds(self, problem: Problem, groups: ArrayLike | None) -> list[Fold]:
        splitter = check_cv(self.cv, problem.y, classifier=is_classifier(self))
        every, weights = np.arange(len(problem.y)), problem.sample_weight
        splits = [
            [every[rows] for rows in each] for each in splitter.split(problem.X, problem.y, groups)
        ]
        if weights is not None:
            splits = [[rows[weights[rows] > 0] for rows in split] for split in splits]
        folds = [
            [(training, testing)] for training, testing in splits if len(training) and len(testing)
        ]
        if not folds:
            raise ValueError("cv gives no split with rows both to fit and to test")
        return folds

    def _curves(self, fit: Fit, groups: ArrayLike | None) -> dict[float, Curve]:
        """By γ."""
        penalty, repeats = penalty_of(self.l1_ratio), [self._folds(fit.problem, groups)]
        given = self.alphas if self.alpha is None else [self.alpha]
        if given is None and not self.relax:
            return {1.0: whole_curves(fit, repeats, [penalty])[penalty]}
        alphas = alpha_grid(fit, penalty) if given is None else -np.sort(-checked_alphas(given))
        if self.relax:
            return relaxed_curves(fit.sample, repeats, penalty, alphas)
        return {1.0: curves_at(fit.sample, repeats, {penalty: alphas})[penalty]}

    def _validate(self, fit: Fit, groups: ArrayLike | None) -> tuple[Fitted, int]:
        """The path on all rows, and the place of the chosen alpha."""
        curves, penalty = self._curves(fit, groups), penalty_of(self.l1_ratio)
        self.gamma_ = min(curves, key=lambda gamma: curves[gamma].errors.min())
        curve = curves[self.gamma_]
        self.alpha_ = curve.minimum if self.choose == "minimum" else curve.chosen
        self.alphas_, self.cv_errors_ = curve.alphas, curve.errors
        self.cv_standard_errors_ = curve.standard_errors
        if self.relax:
            path = blends(fit, penalty, curve.alphas)[self.gamma_]
        else:
            path = fit.at(penalty, curve.alphas)
        return path, int(np.argmax(curve.alphas == self.alpha_))

    def _fit(
        self,
        X: Matrix,
        y: Floats,
        loss: Loss,
        sample_weight: ArrayLike | None,
        offset: ArrayLike | None,
        groups: ArrayLike | None,
    ) -> tuple[Floats, Floats]:
        self._check_parameters()
        penalty = penalty_of(as_parameter(self.l1_ratio, "l1_ratio", 1))
        weights = row_weights(sample_weight, len(y))
        X = sparse_copy(X) if is_sparse(X) else X
        rescaling = unit_rescaling(X)
        if (rescaling != 1).any() and not self.standardize:
            raise ValueError(
                f"X's columns must be from {SMALLEST:g} to {LARGEST:g} in size, or standardized"
            )
        problem = Problem(
            rescaled(X, rescaling),
            y,
            loss,
            sample_weight=weights,
            offset=checked_offset(offset, len(y), loss.outputs(y)),
            penalty_factor=one_for_each(
                self.penalty_factor, "penalty_factor", X.shape[1], is_size=True
            ),
            standardize=bool(self.standardize),
            fit_intercept=bool(self.fit_intercept),
        )
        check_target(y[problem.rows], loss)
        for name in (name for name in OF_VALIDATION if hasattr(self, name)):
            delattr(self, name)  # It is of an earlier fit.
        fit, self._has_offset = fit_all(problem), offset is not None
        if self.alpha is not None and not self.relax:
            self.alpha_, self.gamma_ = float(self.alpha), 1.0
            [coef], [intercept] = _in_own_units(fit, fit.at(penalty, np.array([self.alpha_])))
            return coef * rescaling, intercept
        path, chosen = self._validate(fit, groups)
        coefs, self.intercept_path_ = _in_own_units(fit, path)
        self.coef_path_ = coefs * rescaling
        return self.coef_path_[chosen].copy(), self.intercept_path_[chosen].copy()

    def _predictors(self, X: ArrayLike, offset: ArrayLike | None) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, accept_sparse="csr", reset=False)
        coef = np.atleast_2d(self.coef_)
        eta: Floats = np.asarray(X @ coef.T + self.intercept_).T
        eta = eta[0] if len(coef) == 1 else eta
        if (given := checked_offset(offset, eta.shape[-1], eta.shape[:-1])) is not None:
            return eta + given
        if self._has_offset:
            raise ValueError("the model was fitted with an offset, so give one here too, such as 0")
        return eta


class LinearRegressor(RegressorMixin, _LinearModel):  # type: ignore[misc]
    __doc__ = f"""A penalised linear model of a number, at its certified optimum.

    Parameters
    ----------
    loss : "squared" or "poisson"
        Under the second, the model is of the logarithm of the mean.{PARAMETERS}"""

    def __init__(
        self,
        alpha: float | None = None,
        *,
        l1_ratio: float = 1.0,
        loss: str = "squared",
        penalty_factor: ArrayLike | None = None,
        relax: bool = False,
        standardize: bool = True,
        fit_intercept: bool = True,
        cv: Any = 5,
        alphas: ArrayLike | None = None,
        choose: Choice = "minimum",
    ) -> None:
        super().__init__(
            alpha,
            l1_ratio=l1_ratio,
            penalty_factor=penalty_factor,
            relax=relax,
            standardize=standardize,
            fit_intercept=fit_intercept,
            cv=cv,
            alphas=alphas,
            choose=choose,
        )
        self.loss = loss

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """`offset` is added to each row's linear predictor, and `groups` goes to the splitter."""
        losses = [name for name, loss in LOSSES.items() if not loss.has_classes]
        if self.loss not in losses:
            raise ValueError(f"loss must be {' or '.join(map(repr, losses))}, not {self.loss!r}")
        features, target = validate_data(self, X, y, **AS_FITTED, y_numeric=True)
        self.coef_, intercept = self._fit(
            features, target.astype(np.float64), LOSSES[self.loss], sample_weight, offset, groups
        )
        self.intercept_ = float(intercept)
        return self

    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> Floats:
        """The mean of the target."""
        return LOSSES[self.loss].inverse_link(self._predictors(X, offset))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.loss in LOSSES and LOSSES[self.loss].is_never_negative
        return tags


class LinearClassifier(ClassifierMixin, _LinearModel):  # type: ignore[misc]
    __doc__ = f"""Penalised logistic or multinomial regression, at its certified optimum.

    Parameters
    ----------{PARAMETERS}"""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """`offset` is added to each row's log-odds, or has a column for each of several classes.

        `groups` goes to the splitter.
        """
        features, labels = validate_data(self, X, y, **AS_FITTED)
        check_classification_targets(labels)
        weights = row_weights(sample_weight, len(labels))
        # A class whose rows all have no weight is not there at all.
        self.classes_ = np.unique(labels if weights is None else labels[weights > 0])
        if len(self.classes_) < 2:
            rows = "the rows" if weights is None else "the rows with a sample_weight over 0"
            raise ValueError(f"{rows} are all of one class")
        codes = np.searchsorted(self.classes_, labels).clip(max=len(self.classes_) - 1)
        coef, intercept = self._fit(
            features, codes.astype(np.float64), self._loss, weights, offset, groups
        )
        self.coef_, self.intercept_ = np.atleast_2d(coef), np.atleast_1d(intercept)
        return self

    @property
    def _loss(self) -> Loss:
        return LOSSES["logistic" if len(self.classes_) == 2 else "multinomial"]

    def _folds(self, problem: Problem, groups: ArrayLike | None) -> list[Fold]:
        folds = super()._folds(problem, groups)
        for [(training, _)] in folds if problem.outputs else []:
            if absent := np.delete(self.classes_, problem.y[training].astype(np.int64)).tolist():
                raise ValueError(
                    f"the class {absent[0]!r} is too rare to validate: one split has none of its "
                    "rows to fit. Give alpha, or a cv that spreads them over the folds"
                )
        return folds

    def decision_function(self, X: ArrayLike, offset: ArrayLike | None = None) -> Floats:
        """The log of the odds of `classes_[1]`; or, of more than two, a score for each class."""
        return self._predictors(X, offset).T

    def _scores(self, X: ArrayLike, offset: ArrayLike | None) -> Floats:
        """With a row for each class."""
        eta = self._predictors(X, offset)
        return eta if eta.ndim == 2 else np.array([-eta, eta])

    def predict_proba(self, X: ArrayLike, offset: ArrayLike | None = None) -> Floats:
        scores = self._scores(X, offset)
        return self._loss.inverse_link(scores).T

    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> NDArray[Any]:
        likeliest = self._scores(X, offset).argmax(axis=0)
        return np.asarray(self.classes_[likeliest])
