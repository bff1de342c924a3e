"""Cross-validation on plain arrays."""

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Ints
from whyzero.models.arguments import checked_alphas, sparse_copy
from whyzero.models.curves import Curve
from whyzero.models.fitting import fit_on, penalty_of
from whyzero.models.problem import Problem, check_target, rescaled, unit_rescaling
from whyzero.models.resampling import can_be_fitted
from whyzero.models.resampling import folds as dealt_folds
from whyzero.models.sample import Sample
from whyzero.models.validation import alpha_grid, curves_at
from whyzero.pipeline.seeding import stream
from whyzero.solvers import Penalty, as_penalty
from whyzero.solvers.glm.columns import Matrix, is_sparse
from whyzero.solvers.losses import LOSSES
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import finite_copy


def _features(X: ArrayLike, rows: int) -> Matrix:
    try:
        if np.iscomplexobj(X):
            raise TypeError
        if hasattr(X, "iloc") and hasattr(X, "to_numpy"):  # pandas has an empty value of its own.
            X = X.to_numpy(np.float64, na_value=np.nan)
        features = sparse_copy(X) if is_sparse(X) else np.asarray(X, np.float64, order="C")
    except (TypeError, ValueError):
        raise ValueError("X must be an array of real numbers; for text, use fit_table") from None
    if features.ndim != 2 or features.shape[0] != rows or 0 in features.shape:
        raise ValueError(
            f"X must have shape ({rows}, d), a row for each of y, not {features.shape}"
        )
    return rescaled(features, unit_rescaling(features))  # The columns are standardised anyway.


def _fold_ids(folds: ArrayLike, rows: int) -> Ints | None:
    """None for a number of folds."""
    ids = np.asarray(folds)
    if ids.ndim == 0:
        if ids.dtype.kind not in "iu" or not 2 <= int(ids) <= rows:
            raise ValueError(f"folds must be from 2 to {rows}, or one id for each row")
        return None
    if ids.shape != (rows,) or (ids != ids).any() or len(np.unique(ids)) < 2:
        raise ValueError(f"folds must have an id for each of the {rows} rows, and two that differ")
    return np.unique(ids, return_inverse=True)[1]


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    penalty: Penalty | str = "l1",
    *,
    loss: str = "squared",
    folds: ArrayLike = 5,
    alphas: ArrayLike | None = None,
    seed: int = 1,
) -> Curve:
    """The error on left-out rows at each alpha. The fits are those of the estimators.

    Columns are standardised inside each fold, and the intercept is free.

    Parameters
    ----------
    X : shape (n, d)
        The features, dense or sparse. A NaN takes its column's mean in the fitted rows.
    y : shape (n,)
        The target: numbers; 0 and 1 for the logistic loss; or 0, 1, 2… for the multinomial one.
    penalty
        "l1", "l2" or an `ElasticNet`.
    loss
        "squared" measures the mean squared error, and "logistic", "multinomial" and
        "poisson" the deviance.
    folds
        Each row's fold, or a number of random folds, which are stratified by class.
    alphas
        The strengths, in any order. By default 101, from strong to weak. Where a fold's classes
        are separable, alpha 0 has no fit, and its error is infinite.
    seed
        Of random folds.
    """
    if loss not in LOSSES:
        raise ValueError(f"loss must be {' or '.join(map(repr, LOSSES))}, not {loss!r}")
    if not isinstance(blend := as_penalty(penalty), Blend):
        raise ValueError("penalty must be 'l1', 'l2' or an ElasticNet")
    blend = penalty_of(blend.l1_ratio)
    if (target := finite_copy(y, "y")).ndim != 1:
        raise ValueError(f"y must have shape (n,), not {target.shape}")
    features, ids = _features(X, len(target)), _fold_ids(folds, len(target))
    check_target(target, LOSSES[loss])
    whole = Sample.whole(problem := Problem(features, target, LOSSES[loss], fold_ids=ids))
    count = int(np.asarray(folds)) if ids is None else 0
    dealt = dealt_folds(problem, whole.rows, count, stream(seed, "folds"))
    if problem.loss.has_classes and not all(can_be_fitted(problem, fold[0][0]) for fold in dealt):
        raise ValueError(
            f"y must have {'all' if problem.outputs else 'both'} labels outside each fold"
        )
    grid = alpha_grid(fit_on(whole), blend) if alphas is None else checked_alphas(alphas)
    return curves_at(whole, [dealt], {blend: grid})[blend]
