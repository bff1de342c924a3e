"""A loss and its data: all that a fit needs but the penalty."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.glm.columns import Matrix, dense, is_sparse
from whyzero.solvers.losses import LOSSES, Loss

# Beyond these, the fourth powers in a standard error of squared errors leave the range of floats.
SMALLEST, LARGEST = 1e-50, 1e50
MANY_CELLS = 100_000
MAX_GRAM_TERMS = 2000


def has_few_terms(rows: int, size: int) -> bool:
    """Few enough that the products of a sparse X's terms are held as a dense matrix."""
    return size <= min(rows // 2, MAX_GRAM_TERMS)


class Pool(NamedTuple):
    """A column with many levels. Those that are rare in a fit's rows join its last term there."""

    places: Ints  # of its terms
    codes: Ints  # each row's term, among those


@dataclass(frozen=True)
class Problem:
    """The weighted mean of loss(y, b + Xw + offset), plus a penalty on w. Nothing is checked here.

    With `standardize`, the penalty is on the standardised columns' coefficients, as in glmnet.
    """

    X: Matrix  # A NaN takes its column's mean in the fitted rows.
    y: Floats
    loss: Loss = LOSSES["squared"]
    sample_weight: Floats | None = None
    offset: Floats | None = None
    penalty_factor: Floats | None = None
    standardize: bool = True
    fit_intercept: bool = True
    pools: tuple[Pool, ...] = ()
    # How the rows may be split.
    groups: Ints | None = None  # Rows with one number stay together.
    times: Floats | None = None  # of a series, which is tested forwards
    strata: Floats | None = None  # whole numbers, each spread evenly; by default the classes
    fold_ids: Ints | None = None  # the user's own folds

    @cached_property
    def rows(self) -> Ints:
        """Those that have any weight."""
        if self.sample_weight is None:
            return np.arange(len(self.y))
        return np.flatnonzero(self.sample_weight > 0)

    @cached_property
    def outputs(self) -> tuple[int, ...]:
        """The shape of one row's η. Such an axis always comes just before the last."""
        return self.loss.outputs(self.y)

    @property
    def has_products(self) -> bool:
        """Whether the terms' products stand in for the rows."""
        is_held = not is_sparse(self.X) or has_few_terms(*self.X.shape)
        return self.loss.is_quadratic and is_held

    @property
    def is_dear(self) -> bool:
        """Whether each fit takes many passes over many cells. Validation then does less."""
        cells = math.prod((*self.X.shape, *self.outputs))
        return cells >= MANY_CELLS and not self.has_products

    @cached_property
    def y_less_offset(self) -> Floats:
        """Under least squares, an offset is only a shift of the target."""
        is_shifted = self.offset is not None and self.loss.is_quadratic
        return self.y - self.offset_of(np.arange(len(self.y))) if is_shifted else self.y

    def dense_rows(self, rows: Ints) -> Floats:
        """A copy."""
        return dense(self.X[rows])

    def weights_of(self, rows: Ints) -> Floats | None:
        """Scaled to a mean of 1."""
        if self.sample_weight is None:
            return None
        return np.asarray(self.sample_weight[rows] / self.sample_weight[rows].mean())

    def total_weight(self, rows: Ints) -> float:
        return len(rows) if self.sample_weight is None else float(self.sample_weight[rows].sum())

    def offset_of(self, rows: Ints) -> Floats:
        if self.offset is None:
            return np.zeros((*self.outputs, len(rows)))
        return self.offset.take(rows, axis=-1)


def _doubtful_sizes(X: Matrix) -> Floats:
    """The largest size in each column, or 1 where that is clearly not extreme."""
    if not isinstance(X, np.ndarray):
        sizes = np.zeros(X.shape[1])
        np.fmax.at(sizes, X.indices, np.abs(X.data))
        return sizes
    squares, sizes = np.einsum("ij,ij->j", X, X), np.ones(X.shape[1])
    doubtful = np.flatnonzero(~((squares > SMALLEST**2) & (squares < LARGEST**2)))
    sizes[doubtful] = np.fmax.reduce(np.abs(X[:, doubtful]), axis=0, initial=0)
    return sizes


def unit_rescaling(X: Matrix) -> Floats:
    """For each column 1, or a power of two that keeps its squares within the range of floats."""
    if np.isinf(sizes := _doubtful_sizes(X)).any():
        column = int(np.isinf(sizes).argmax())
        row = int(np.isinf(dense(X[:, [column]])).argmax())
        raise ValueError(f"X has infinity at {[row, column]}")
    is_extreme = (sizes > LARGEST) | ((sizes > 0) & (sizes < SMALLEST))
    return np.where(is_extreme, np.ldexp(1.0, -np.frexp(sizes)[1].clip(-1000)), 1.0)


def rescaled(X: Matrix, rescaling: Floats) -> Matrix:
    if (rescaling == 1).all():
        return X
    return X * rescaling if isinstance(X, np.ndarray) else X.multiply(rescaling).tocsr()


def check_target(y: Floats, loss: Loss) -> None:
    if y.any() and not SMALLEST <= np.abs(y).max() <= LARGEST:
        raise ValueError(f"the largest of y must lie between {SMALLEST:g} and {LARGEST:g} in size")
    loss.check(y)
