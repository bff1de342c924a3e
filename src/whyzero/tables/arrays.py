"""Cross-validation on plain arrays."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats
from whyzero.pipeline.seeding import stream
from whyzero.solvers import L1, L2, Penalty, as_penalty
from whyzero.solvers.logistic.loss import check_labels
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import finite_copy
from whyzero.tables.curves import Curve
from whyzero.tables.design import Design
from whyzero.tables.fitting import fit_on
from whyzero.tables.moments import Sample
from whyzero.tables.request import LARGEST, SMALLEST
from whyzero.tables.resampling import Fold
from whyzero.tables.resampling import folds as dealt_folds
from whyzero.tables.validation import Workers, alpha_grid, validate


def _features(X: ArrayLike, rows: int) -> Floats:
    try:
        if np.iscomplexobj(X):
            raise TypeError
        if hasattr(X, "iloc") and hasattr(X, "to_numpy"):  # pandas has an empty value of its own.
            X = X.to_numpy(np.float64, na_value=np.nan)
        features = np.asarray(X, np.float64, order="C")
    except (TypeError, ValueError):
        raise ValueError("X must be an array of real numbers; for text, use fit_table") from None
    if features.ndim != 2 or len(features) != rows or not features.size:
        raise ValueError(
            f"X must have shape ({rows}, d), a row for each of y, not {features.shape}"
        )
    return _within_range(features)


def _within_range(features: Floats) -> Floats:
    """Columns are standardised anyway, so those whose squares would overflow are rescaled."""
    squares = np.einsum("ij,ij->j", features, features)
    doubtful = np.flatnonzero(~((squares > SMALLEST**2) & (squares < LARGEST**2)))
    sizes = np.fmax.reduce(np.abs(features[:, doubtful]), axis=0, initial=0)
    if np.isinf(sizes).any():
        raise ValueError(f"X has infinity at {np.argwhere(np.isinf(features))[0].tolist()}")
    is_extreme = (sizes > LARGEST) | ((sizes > 0) & (sizes < SMALLEST))
    if is_extreme.any():
        features, extreme = features.copy(), doubtful[is_extreme]
        features[:, extreme] = np.ldexp(features[:, extreme], -np.frexp(sizes[is_extreme])[1])
    return features


def _folds(design: Design, folds: ArrayLike, seed: int) -> list[Fold]:
    ids, rows = np.asarray(folds), np.arange(len(design.target))
    if ids.ndim == 0:
        if ids.dtype.kind not in "iu" or not 2 <= int(ids) <= len(rows):
            raise ValueError(f"folds must be from 2 to {len(rows)}, or one id for each row")
        return dealt_folds(design, rows, int(ids), stream(seed, "folds"))
    if ids.shape != rows.shape or (ids != ids).any() or len(distinct := np.unique(ids)) < 2:
        raise ValueError(
            f"folds must have an id for each of the {len(rows)} rows, and two that differ"
        )
    return [[(rows[ids != each], rows[ids == each])] for each in distinct]


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    penalty: Penalty | str = "l1",
    *,
    loss: Literal["squared", "logistic"] = "squared",
    folds: ArrayLike = 5,
    alphas: ArrayLike | None = None,
    seed: int = 1,
) -> Curve:
    """The error on left-out rows at each alpha. Every fit is certified, as by `solve`.

    Columns are standardised inside each fold, and the intercept is free.

    Parameters
    ----------
    X : shape (n, d)
        The features. A NaN takes its column's mean in the fitted rows.
    y : shape (n,)
        The target: numbers, or 0 and 1 for the logistic loss.
    penalty
        "l1", "l2" or an `ElasticNet`.
    loss
        "squared" measures the mean squared error, and "logistic" the deviance.
    folds
        Each row's fold, or a number of random folds, which are stratified for the logistic loss.
    alphas
        The strengths, in any order. By default 101, from strong to weak. Where a fold's classes
        are separable, alpha 0 has no fit, and its error is infinite.
    seed
        Of random folds.
    """
    if loss not in ("squared", "logistic"):
        raise ValueError(f"loss must be 'squared' or 'logistic', not {loss!r}")
    if not isinstance(blend := as_penalty(penalty), Blend):
        raise ValueError("penalty must be 'l1', 'l2' or an ElasticNet")
    blend = {1.0: L1, 0.0: L2}.get(blend.l1_ratio, blend)
    if (target := finite_copy(y, "y")).ndim != 1:
        raise ValueError(f"y must have shape (n,), not {target.shape}")
    if target.any() and not SMALLEST <= np.abs(target).max() <= LARGEST:
        raise ValueError(f"the largest of y must lie between {SMALLEST:g} and {LARGEST:g} in size")
    matrix = _features(X, len(target))
    design = Design(
        "", "y", [], matrix, target, np.arange(len(target)), [], is_logistic=loss == "logistic"
    )
    dealt = _folds(design, folds, seed)
    if design.is_logistic:
        check_labels(target)
        if not all(np.ptp(target[training]) for [(training, _)] in dealt):
            raise ValueError("y must have both labels outside each fold")
    whole = Sample.whole(design)
    grid = alpha_grid(fit_on(whole), blend) if alphas is None else finite_copy(alphas, "alphas")
    if grid.ndim != 1 or not len(grid) or (grid < 0).any():
        raise ValueError("alphas must be a list of numbers, none of them negative")
    return validate(whole, [dealt], {blend: grid}, Workers())[blend]
