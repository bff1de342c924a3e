"""The least objective that weight decay can reach, with any number of units: that of a lasso.

A unit is cheapest when |u| = |v|, and then costs α|uv|, or α times its change of slope. On the
rows, a kink between two of them acts as kinks on both that share that change. So nothing beats the
lasso on the features relu(±(x − xᵢ)), and a unit for each of its non-zeros reaches it.
"""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers import L1, Quadratic, solve


class Best(NamedTuple):
    objective: float
    fitted: Floats  # at each row
    non_zeros: int


def best_network(x: Floats, y: Floats, alpha: float) -> Best:
    gaps = x[:, None] - x
    features = np.maximum(np.hstack([gaps, -gaps]), 0)
    features -= features.mean(axis=0)
    weights = solve(Quadratic.from_regression(features, y - y.mean()), L1, alpha=alpha).weights
    fitted = y.mean() + features @ weights
    least = np.mean((fitted - y) ** 2) / 2 + alpha * np.abs(weights).sum()
    return Best(float(least), fitted, int(np.count_nonzero(weights)))
