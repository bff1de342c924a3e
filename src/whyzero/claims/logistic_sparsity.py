"""How many features L1 keeps under a logistic loss, and under the notes' models of it."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from whyzero.claims.instances import logistic_model
from whyzero.pipeline.files import Row
from whyzero.pipeline.seeding import stream
from whyzero.pipeline.tally import mean_and_interval
from whyzero.solvers import L1, Logistic, Quadratic, glm_path, l1_path

TRUTH = np.array([3, -2, 1.5, 1, 0.5, 0.3, 0, 0, 0, 0])
ALPHAS = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.1, 0.2])
ROWS, TABLES, CORRELATIONS = 500, 300, (0, 0.8)
LOSSES = ("true", "model", "diagonal")


def model_under_penalty(seed: int) -> Iterator[Row]:
    """Features i and j correlate by r to the power |i − j|."""
    rng, places = stream(seed, "model under penalty"), np.arange(len(TRUTH))
    for correlation in CORRELATIONS:
        mixing, counts = np.linalg.cholesky(correlation ** np.abs(places - places[:, None])), []
        for _ in range(TABLES):
            features = rng.standard_normal((ROWS, len(TRUTH))) @ mixing.T
            labels = rng.random(ROWS) < expit(features @ TRUTH)
            hessian, centre, _ = logistic_model(features, labels)
            models = Quadratic(hessian, centre), Quadratic.diagonal(hessian.diagonal(), centre)
            true = glm_path(Logistic(features, labels), L1, ALPHAS).weights
            counts.append(
                np.count_nonzero([true, *(l1_path(each).at(ALPHAS) for each in models)], axis=2)
            )
        for loss, by_alpha in zip(LOSSES, np.transpose(counts, (1, 2, 0)), strict=True):
            for alpha, each in zip(ALPHAS, by_alpha, strict=True):
                mean, low, high = mean_and_interval(each)
                yield {
                    "correlation": correlation,
                    "loss": loss,
                    "alpha": alpha,
                    "non_zeros": mean,
                    "low": low,
                    "high": high,
                    "tables": TABLES,
                    "rows": ROWS,
                    "features": len(TRUTH),
                    "true_features": np.count_nonzero(TRUTH),
                }
