"""The chapter's two examples, which need no sampling."""

from collections.abc import Iterator

import numpy as np

from whyzero.pipeline.files import Row, Sheet
from whyzero.solvers import L1, L2, ElasticNet, Lp, Quadratic, solve


def thresholds(alpha: float = 1.0) -> Iterator[Row]:
    centres = np.linspace(-3, 3, 601).round(2)
    for power in (0, 0.5, 1):
        found = solve(Quadratic.diagonal(np.ones_like(centres), centres), Lp(power), alpha=alpha)
        for centre, weight in zip(centres, found.weights, strict=True):
            yield {"power": power, "alpha": alpha, "centre": centre, "weight": weight}


def twins(correlation: float = 0.99, alpha: float = 0.2) -> Iterator[Row]:
    """Two features pull with 1 + nudge and 1 − nudge. A third, apart from them, pulls weakly."""
    nudges = np.linspace(-0.03, 0.03, 121).round(4)
    hessian = np.array([[1, correlation, 0], [correlation, 1, 0], [0, 0, 1]])
    negative_gradients = np.column_stack(
        [1 + nudges, 1 - nudges, np.full(len(nudges), 0.4 * alpha)]
    )
    losses = Quadratic(
        np.tile(hessian, (len(nudges), 1, 1)), np.linalg.solve(hessian, negative_gradients.T).T
    )
    for penalty in (L1, L2, ElasticNet(0.5)):
        found = solve(losses, penalty, alpha=alpha).weights
        setting = {"penalty": penalty.name, "correlation": correlation, "alpha": alpha}
        for nudge, (first, second, weak) in zip(nudges, found, strict=True):
            yield {**setting, "nudge": nudge, "first": first, "second": second, "weak": weak}


def all_tables() -> dict[str, Sheet]:
    return {"thresholds": Sheet(thresholds()), "twins": Sheet(twins())}
