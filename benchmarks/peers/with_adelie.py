"""As with_glmnet.R. `cv_grpnet` takes neither folds nor alphas, so this does what it does."""

import logging
import sys
import time
from pathlib import Path

import adelie
import numpy as np
from scipy.special import xlogy

folder, family, rounds = sys.argv[1:]
y, alphas, columns = (np.fromfile(Path(folder, name)) for name in ("y", "alphas", "X"))
X = columns.reshape(-1, len(y)).T
DEVIANCES = {
    "gaussian": lambda y, eta: (y - eta) ** 2,
    "binomial": lambda y, eta: 2 * (np.logaddexp(0, eta) - y * eta),
    "poisson": lambda y, eta: 2 * (xlogy(y, y) - y * eta - y + np.exp(eta)),
}
adelie.logger.logger.setLevel(logging.CRITICAL)


def path(standardised, is_fitted):
    glm = getattr(adelie.glm, family)(y, weights=is_fitted / is_fitted.sum())
    return adelie.grpnet(standardised, glm, lmda_path=alphas, early_exit=False, progress_bar=False)


def lowest_error():
    standardised = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))
    totals = []
    for fold in range(5):
        is_tested = np.arange(len(y)) % 5 == fold
        found = path(standardised, ~is_tested)
        eta = found.betas @ standardised[is_tested].T + found.intercepts[:, None]
        totals.append(DEVIANCES[family](y[is_tested], eta).sum(axis=1))
    path(standardised, np.ones(len(y), bool))
    reached = min(map(len, totals))  # It gives up where it does not converge.
    return sum(each[:reached] for each in totals).min() / len(y)


taken = []
for _ in range(int(rounds)):
    start, error = time.process_time(), lowest_error()
    taken.append(time.process_time() - start)
print(min(taken), error)
