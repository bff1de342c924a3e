"""One of K classes, numbered from 0: log Σ exp(ηₖ) − η of the row's own class.

Every class has its own predictor, as in glmnet, so adding a number to all of them changes nothing.
1 − p is always summed from the other classes, so that a row that is fitted well keeps its digits.
"""

import numpy as np

from whyzero.arrays import Flags, Floats
from whyzero.solvers.kernels.compiling import Callback
from whyzero.solvers.kernels.exponential import exp
from whyzero.solvers.losses.loss import Loss

CLASSES = -2  # their axis


def _is_own(y: Floats, classes: int) -> Flags:
    return np.asarray(y == np.arange(classes)[:, None])


def _over_classes(values: Floats) -> Floats:
    return np.asarray(values.sum(CLASSES, keepdims=True))


def _beside_own(y: Floats, eta: Floats) -> Floats:
    own = eta[..., y.astype(np.int64), np.arange(len(y))]
    return np.asarray(eta - own[..., None, :])


def _probabilities(eta: Floats) -> Floats:
    odds = np.exp(eta - eta.max(CLASSES, keepdims=True))
    return np.asarray(odds / _over_classes(odds))


def _gradient_in_place(y: Floats, eta: Floats, classes: int, length: int) -> None:
    """The two rows after η's are free to use."""
    top, others = classes * length, (classes + 1) * length
    for i in range(length):
        eta[top + i], eta[others + i] = eta[i], 0.0
    for k in range(1, classes):
        for i in range(length):
            eta[top + i] = max(eta[top + i], eta[k * length + i])
    for k in range(classes):
        for i in range(length):
            odds = eta[k * length + i] = exp(eta[k * length + i] - eta[top + i])
            eta[others + i] += 0.0 if y[i] == k else odds
    shares = top
    for i in range(length):
        own = int(y[i]) * length + i
        eta[shares + i], eta[own] = 1 / (eta[others + i] + eta[own]), -eta[others + i]
    for k in range(classes):
        for i in range(length):
            eta[k * length + i] *= eta[shares + i]


class MultinomialLoss(Loss):
    has_classes = True

    def outputs(self, y: Floats) -> tuple[int, ...]:
        return (int(y.max()) + 1,)

    def observed(self, y: Floats, outputs: tuple[int, ...]) -> Floats:
        return _is_own(y, *outputs).astype(np.float64)

    def value(self, y: Floats, eta: Floats) -> Floats:
        ahead = _beside_own(y, eta)
        top = ahead.max(CLASSES)
        others = np.exp(ahead - top[..., None, :]) * ~_is_own(y, eta.shape[CLASSES])
        return np.asarray(top + np.log1p(others.sum(CLASSES) + np.expm1(-top)))

    @staticmethod
    def gradient(y: Floats, eta: Floats) -> Floats:
        is_own = _is_own(y, eta.shape[CLASSES])
        others = _probabilities(eta) * ~is_own
        return np.asarray(others - is_own * _over_classes(others))

    @property
    def gradient_in_place(self) -> Callback:
        return _gradient_in_place

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        shares = _probabilities(eta)
        is_most = shares > 0.75  # of one class at the most, whatever the rounding
        return shares * np.where(is_most, _over_classes(shares * ~is_most), 1 - shares)

    def coupling(self, eta: Floats) -> Floats:
        return _probabilities(eta)

    def link(self, mean: Floats) -> Floats:
        return np.asarray(np.log(mean))

    def inverse_link(self, eta: Floats) -> Floats:
        return _probabilities(eta)

    def gains(self, y: Floats, changes: Floats) -> Floats:
        return -_beside_own(y, changes)

    def check(self, y: Floats) -> None:
        if len(others := y[(y < 0) | (y % 1 != 0)]):
            raise ValueError(f"y must hold the labels 0, 1, 2 and so on, but has {others[0]:g}")
        if len(present := np.unique(y)) <= present[-1]:
            missing = np.flatnonzero(present != np.arange(len(present)))[0]
            raise ValueError(
                f"y must number its classes from 0, but no row has the label {missing}"
            )
