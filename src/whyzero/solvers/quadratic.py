"""A batch of quadratic losses J(w) = ½ (w − w*)ᵀ H (w − w*)."""

import math
from copy import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Flags, Floats, Ints
from whyzero.solvers.hessians import check_hessians, rank_cutoff
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.kernels.products import DENSE, DIAGONAL, FACTOR, dot_and_size

# With a singular value under this share of the largest, XᵀX keeps fewer than six of X's digits.
LOST_IN_THE_SQUARE = 1e-5
MAX_KEPT_CELLS = 200_000


def finite_copy(values: ArrayLike, name: str) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError("it is complex")
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name} must be finite, but has NaN or infinity at {place}")
    return array


def _centres(values: ArrayLike) -> Floats:
    centre = finite_copy(values, "centre")
    if centre.ndim not in (1, 2) or centre.shape[-1] == 0:
        raise ValueError(f"centre must have shape (d,) or (n, d) with d ≥ 1, not {centre.shape}")
    return centre


def regression_arrays(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    features, target = finite_copy(X, "X"), finite_copy(y, "y")
    if features.ndim != 2 or features.size == 0 or target.shape != features.shape[:1]:
        raise ValueError(
            "X and y must have shapes (n, d) and (n,) with n, d ≥ 1, "
            f"not {features.shape} and {target.shape}"
        )
    return features, target


@kernel
def _describe(
    hessians: Floats, centres: Floats, neg_gradients: Floats, terms: Floats, roots: Floats
) -> None:
    size = centres.shape[1]
    for n in range(len(centres)):
        for i in range(size):
            if size == 2:  # Unrolled, for the plane.
                first, second = hessians[n, i, 0] * centres[n, 0], hessians[n, i, 1] * centres[n, 1]
                neg_gradients[n, i], terms[n, i] = first + second, abs(first) + abs(second)
            else:
                neg_gradients[n, i], terms[n, i] = dot_and_size(hessians[n, i], centres[n], size)
            roots[n, i] = hessians[n, i, i]
    flat = roots.reshape(-1)
    for i in range(len(flat)):
        flat[i] = math.sqrt(max(flat[i], 0.0))


class Regression(NamedTuple):
    """The loss ‖y − Xw‖² / 2·rows. A long X is held by its triangle, which gives the same loss."""

    X: Floats
    y: Floats
    rows: int


class Quadratic:
    """One loss or a batch, copied and validated once, when it is built.

    The attributes are the solvers' view, and the arrays always have a leading batch axis.

    Parameters
    ----------
    hessian : shape (d, d), or (n, d, d) for a batch
        H, symmetric and positive semi-definite.
    centre : shape (d,), or (n, d) for a batch
        w*, where the loss is lowest.
    """

    form: int  # how `matrix` holds H; see kernels/products.py
    matrix: Floats
    roots: Floats  # √Hⱼⱼ, the scale of each coefficient
    neg_gradient: Floats  # Hw*, the negative gradient at the origin
    gradient_terms: Floats  # the sizes of each one's terms, added up; they bound its rounding
    definite: Flags  # whether the minimum is unique
    centre: Floats  # for a regression, only where it is definite
    batched: bool
    centre_is_given: bool = True
    regression: Regression | None = None
    ill_conditioned: bool = False  # a regression that H, once rounded, no longer describes
    is_newton_model: bool = False  # only a step towards another loss's optimum

    def __init__(self, hessian: ArrayLike, centre: ArrayLike) -> None:
        matrix, centres = finite_copy(hessian, "hessian"), _centres(centre)
        size = centres.shape[-1]
        if matrix.shape != (*centres.shape, size):
            raise ValueError(
                f"hessian must have shape {(*centres.shape, size)} to match a centre of shape "
                f"{centres.shape}, not {matrix.shape}"
            )
        self.form, self.batched = DENSE, centres.ndim == 2
        self.matrix, self.centre = matrix.reshape(-1, size, size), centres.reshape(-1, size)
        self.definite = check_hessians(self.matrix)
        self.neg_gradient, self.gradient_terms, self.roots = np.empty((3, *self.centre.shape))
        _describe(self.matrix, self.centre, self.neg_gradient, self.gradient_terms, self.roots)

    @classmethod
    def diagonal(cls, curvatures: ArrayLike, centre: ArrayLike) -> Self:
        """H = diag(curvatures). Both have shape (d,) or (n, d); no d × d matrix is formed."""
        diagonal, centres = finite_copy(curvatures, "curvatures"), _centres(centre)
        if diagonal.shape != centres.shape:
            raise ValueError(
                f"curvatures must have the centre's shape {centres.shape}, not {diagonal.shape}"
            )
        if (diagonal < 0).any():
            raise ValueError("curvatures must not be negative: H must be positive semi-definite")
        loss = cls.__new__(cls)
        loss.form, loss.batched = DIAGONAL, centres.ndim == 2
        diagonal, centres = np.atleast_2d(diagonal, centres)
        loss.matrix, loss.centre, loss.neg_gradient = (
            diagonal[:, :, None],
            centres,
            diagonal * centres,
        )
        loss.gradient_terms, loss.roots = np.abs(loss.neg_gradient), np.sqrt(diagonal)
        loss.definite = np.all(diagonal > 0, axis=1)
        return loss

    @classmethod
    def from_regression(cls, X: ArrayLike, y: ArrayLike) -> Self:
        """‖y − Xw‖² / 2n for X of shape (n, d) as given: no centring, scaling or intercept."""
        features, target = regression_arrays(X, y)
        rows, size = features.shape
        neg_gradient, terms = target @ features / rows, np.abs(target) @ np.abs(features) / rows
        if rows < size:
            loss = cls.as_given(
                FACTOR, np.divide(features.T, np.sqrt(rows), order="C"), neg_gradient, terms
            )
            loss.regression = Regression(features, target, rows)
            return loss

        loss = cls.as_given(DENSE, features.T @ features / rows, neg_gradient, terms)
        # By QR, since the normal equations would lose twice as many digits.
        reduced = np.asarray(np.linalg.qr(np.column_stack([features, target]), "r"))[:size]
        triangle, along = reduced[:, :size], reduced[:, size]
        roots = np.where(loss.roots[0] > 0, loss.roots[0], 1)
        values = np.linalg.svd(triangle / roots, compute_uv=False)
        real = values[values > rank_cutoff(size + math.isqrt(rows)) * values[0]]
        loss.definite[0] = len(real) == size
        loss.ill_conditioned = bool((real < LOST_IN_THE_SQUARE * values[0]).any())
        if loss.definite[0]:
            loss.centre[0] = np.linalg.solve(triangle, along)
        if features.size > MAX_KEPT_CELLS:
            features, target = triangle, along
        loss.regression = Regression(features, target, rows)
        return loss

    @classmethod
    def from_moments(cls, hessian: Floats, neg_gradient: Floats, target_size: float) -> Self:
        """A regression given as XᵀX / n, Xᵀy / n and the root mean square of y."""
        terms = np.sqrt(hessian.diagonal()) * target_size
        loss = cls.as_given(
            DENSE, finite_copy(hessian, "hessian"), finite_copy(neg_gradient, "neg_gradient"), terms
        )
        loss.definite = check_hessians(loss.matrix)
        if loss.definite[0]:
            loss.centre[0] = np.linalg.solve(loss.matrix[0], loss.neg_gradient[0])
        return loss

    @classmethod
    def of_unit_columns(cls, X: Floats, y: Floats) -> Self:
        """A regression whose columns are of about unit size, neither copied nor checked."""
        rows, size = X.shape
        neg_gradient, terms = y @ X / rows, np.full(size, math.sqrt(y @ y / rows))
        if rows >= size:
            return cls.as_given(DENSE, X.T @ X / rows, neg_gradient, terms)
        loss = cls.as_given(FACTOR, np.divide(X.T, math.sqrt(rows), order="C"), neg_gradient, terms)
        loss.regression = Regression(X, y, rows)
        return loss

    @classmethod
    def as_given(cls, form: int, matrix: Floats, neg_gradient: Floats, terms: Floats) -> Self:
        """One loss from its attributes, neither copied nor checked. It counts as singular."""
        loss = cls.__new__(cls)
        loss.form, loss.batched, loss.centre_is_given = form, False, False
        loss.matrix, loss.neg_gradient = matrix[None], neg_gradient[None]
        squares = matrix.diagonal() if form == DENSE else np.einsum("ij,ij->i", matrix, matrix)
        loss.roots = np.sqrt(squares)[None]
        # A column of zeros has no terms, and so no rounding for the certificate to allow for.
        loss.gradient_terms = np.where(loss.roots > 0, terms, 0.0)
        loss.definite, loss.centre = np.zeros(1, dtype=np.bool_), np.zeros_like(loss.neg_gradient)
        return loss

    def only(self, rows: Ints) -> Self:
        """These losses of a batch, in rising order."""
        if len(rows) == len(self):
            return self
        part = copy(self)
        for name in ("matrix", "roots", "neg_gradient", "gradient_terms", "definite", "centre"):
            setattr(part, name, getattr(self, name).take(rows, axis=0))
        return part

    def on_terms(self, terms: Ints) -> Self:
        """One regression, with every other coefficient held at 0."""
        if len(terms) == self.dimension:
            return self
        matrix = self.matrix[0, terms]
        matrix = matrix.take(terms, axis=1) if self.form == DENSE else matrix
        return self.as_given(
            self.form, matrix, self.neg_gradient[0, terms], self.gradient_terms[0, terms]
        )

    def in_units_of(self, size: float) -> Self:
        """One regression, with its target divided by `size`."""
        loss = self.as_given(
            self.form, self.matrix[0], self.neg_gradient[0] / size, self.gradient_terms[0] / size
        )
        if self.regression:
            loss.regression = self.regression._replace(y=self.regression.y / size)
        return loss

    def rescaled(self, units: Floats) -> Self:
        """One regression, in the coefficients u = units·w."""
        matrix = self.matrix[0] / units[:, None]
        matrix = matrix / units if self.form == DENSE else matrix
        loss = self.as_given(
            self.form, matrix, self.neg_gradient[0] / units, self.gradient_terms[0] / units
        )
        loss.is_newton_model = self.is_newton_model
        if self.regression:
            loss.regression = self.regression._replace(X=self.regression.X / units)
        return loss

    def times(self, vectors: Floats, index: int = 0) -> Floats:
        """vectors @ H, for one loss."""
        matrix: Floats = self.matrix[index]
        if self.form == DIAGONAL:
            return vectors * matrix[:, 0]
        if vectors.ndim == 2 and 2 * len(used := np.flatnonzero(vectors.any(axis=0))) < len(matrix):
            half = vectors[:, used] @ matrix[used]
        else:
            half = vectors @ matrix
        return half if self.form == DENSE else half @ matrix.T

    def rows(self, indices: Ints) -> Floats:
        """These rows of H, for a single loss."""
        return self.times((indices[:, None] == np.arange(self.dimension)).astype(np.float64))

    def block(self, terms: Ints, index: int = 0) -> Floats:
        """These rows and columns of one loss's H, which is not held as a diagonal."""
        own: Floats = self.matrix[index, terms]
        return own.take(terms, axis=1) if self.form == DENSE else own @ own.T

    def __len__(self) -> int:
        return len(self.neg_gradient)

    @property
    def dimension(self) -> int:
        return int(self.neg_gradient.shape[1])

    def __repr__(self) -> str:
        return f"<Quadratic: {len(self)} of dimension {self.dimension}>"
