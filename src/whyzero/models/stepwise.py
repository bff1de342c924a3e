"""Least squares on a few columns, taken one by one: a quick look at a table before it is fitted."""

from collections.abc import Callable

import numpy as np

from whyzero.arrays import Floats

MAX_STEPS = 60
MIN_SPARE_ROWS = 6  # beyond twice the columns taken, so that an exact fit is no accident


def forward_selection(X: Floats, y: Floats, least_gain: Callable[[float], float]) -> Floats:
    """The slopes, for centred X and y. Each column is the best for what is still unexplained.

    It must explain more than `least_gain` gives for the length of the residuals so far.
    """
    lengths = np.linalg.norm(X, axis=0)
    units, left, chosen = X / np.where(lengths > 0, lengths, np.inf), y.copy(), []
    # `room` is the square of what the chosen directions leave of each column.
    directions, room, neg_gradients = np.empty((0, len(y))), np.ones(len(lengths)), left @ units
    for _ in range(min(MAX_STEPS, (len(y) - MIN_SPARE_ROWS) // 2)):
        gains = np.abs(neg_gradients) / np.sqrt(np.where(room > 1e-13, room, np.inf))
        if gains.max() <= least_gain(float(np.linalg.norm(left))):
            break
        # Of equally good columns the first is taken, whatever their rounding.
        chosen.append(int((gains >= gains.max() * (1 - 1e-9)).argmax()))
        direction = units[:, chosen[-1]]
        for _ in range(2):  # The second pass takes out the rounding of the first.
            direction = direction - directions @ direction @ directions
        directions = np.vstack([directions, direction := direction / np.linalg.norm(direction)])
        left -= direction * (direction @ left)
        along, neg_gradients = np.array([direction, left]) @ units
        room -= along**2
    slopes = np.zeros(X.shape[1])
    slopes[chosen] = np.linalg.lstsq(X[:, chosen] / lengths[chosen], y)[0] / lengths[chosen]
    return slopes


def by_extended_bic(X: Floats, y: Floats) -> Floats:
    """It stops by Chen and Chen's criterion, which also holds with more columns than rows."""
    rows, size = X.shape
    least_share = np.sqrt(-np.expm1(-np.log(rows * size**2) / rows))
    rounding = 1e-9 * float(np.linalg.norm(y))
    return forward_selection(X, y, lambda left: max(least_share * left, rounding))
