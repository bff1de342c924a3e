"""The L1 optimum of one loss at every strength of the penalty."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from whyzero.arrays import Floats
from whyzero.errors import SolverError
from whyzero.solvers.arbitrary_precision import beyond_doubles, is_affordable, precisely
from whyzero.solvers.kernels.products import DIAGONAL
from whyzero.solvers.l1.homotopy import RESCUE_RIDGE, follow_paths
from whyzero.solvers.l1.precise_path import precise_knots
from whyzero.solvers.optimality import TOLERANCE, path_residuals
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work


@dataclass(frozen=True)
class L1Path:
    """The knots of the path, in falling order of alpha. Between two knots it is a straight line."""

    alphas: Floats
    weights: Floats
    residuals: Floats

    def at(self, alphas: ArrayLike) -> Floats:
        """The exact weights at each alpha, which must not lie below the path's last."""
        wanted = np.asarray(alphas, dtype=np.float64)
        if np.isnan(wanted).any():
            raise ValueError("alpha must not be NaN")
        if not (wanted >= self.alphas[-1]).all():
            raise ValueError(f"the path holds no alpha below {self.alphas[-1]:g}")
        wanted = np.minimum(wanted, self.alphas[0])  # Above the first knot, nothing moves.
        after = np.searchsorted(-self.alphas, -wanted)
        before = np.maximum(after - 1, 0)
        span = self.alphas[before] - self.alphas[after]
        share = ((wanted - self.alphas[after]) / np.where(span > 0, span, np.inf))[..., None]
        return np.asarray(share * self.weights[before] + (1 - share) * self.weights[after])


def _certified(loss: Quadratic, alphas: Floats, weights: Floats) -> L1Path:
    return L1Path(alphas, weights, path_residuals(loss, 1.0, alphas, weights))


def _by_thresholding(loss: Quadratic, floor: float) -> L1Path:
    """For a diagonal H the knots are the sorted |Hw*|, and nothing ever leaves."""
    neg_gradient, curvatures = loss.neg_gradient[0], loss.matrix[0, :, 0]
    alphas = np.unique(np.append(np.maximum(np.abs(neg_gradient), floor), floor))[::-1].copy()
    lead = np.maximum(np.abs(neg_gradient) - alphas[:, None], 0)
    return _certified(
        loss, alphas, np.sign(neg_gradient) * lead / np.where(neg_gradient, curvatures, 1) + 0.0
    )


def _by_homotopy(loss: Quadratic, floor: float, ridge_share: float) -> L1Path:
    rank, unused = loss.matrix.shape[2], np.empty((1, 0))
    work = Work(np.full(1, np.inf), np.full(1, floor), np.full(1, True), unused, unused[0])
    for most in (3 * rank + 8, 12 * rank + 100, 100 * rank + 1000):
        alphas, knots = np.empty(most), np.empty((most, loss.dimension))
        if count := follow_paths(loss, work, ridge_share, alphas[None], knots[None]):
            return _certified(loss, alphas[:count], knots[:count])
    return _certified(loss, np.full(1, np.nan), np.zeros((1, loss.dimension)))


def _in_arbitrary_precision(loss: Quadratic, floor: float) -> L1Path:
    with precisely(loss, 0) as precise:
        knots = precise_knots(precise, np.inf, floor)
        residuals = [precise.residual(knot, 1.0, np.inf) for knot in knots]
    alphas, weights = (np.array(column, dtype=np.float64) for column in zip(*knots, strict=True))
    return L1Path(alphas, weights + 0.0, np.array(residuals))


def _attempts(loss: Quadratic, floor: float) -> Iterator[L1Path]:
    if loss.form == DIAGONAL:
        yield _by_thresholding(loss, floor)
        return
    in_doubles = [partial(_by_homotopy, ridge_share=share) for share in (0.0, RESCUE_RIDGE)]
    methods: list[Callable[[Quadratic, float], L1Path]] = [*in_doubles]
    if is_affordable(loss):
        first = beyond_doubles(loss, np.full(1, floor))[0]
        methods.insert(0 if first else len(methods), _in_arbitrary_precision)
    for method in methods:
        yield method(loss, floor)


def l1_path(loss: Quadratic, *, down_to: float = 0.0) -> L1Path:
    """Every knot of the L1 path, from the alpha at which it leaves the origin.

    Parameters
    ----------
    loss
        One loss.
    down_to
        The alpha at which to stop.
    """
    if len(loss) != 1:
        raise ValueError(f"l1_path takes one loss, not a batch of {len(loss)}")
    if not 0 <= down_to < np.inf:
        raise ValueError("down_to must be finite and not negative")
    for path in _attempts(loss, float(down_to)):
        if path.residuals.max() <= TOLERANCE:
            return path
    worst = path.residuals.argmax()
    raise SolverError(
        f"the loss (dimension {loss.dimension}) has no certified L1 path: at alpha = "
        f"{path.alphas[worst]:g} its residual is {path.residuals[worst]:.3g}, over {TOLERANCE:g}"
    )
