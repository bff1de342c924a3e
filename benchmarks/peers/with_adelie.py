"""As with_glmnet.R. `cv_grpnet` takes neither folds nor alphas, so this calls `grpnet` for each."""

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


def predictors(is_fitted):
    """Of the other rows."""
    fitted = X[is_fitted]
    means, deviations = fitted.mean(axis=0), fitted.std(axis=0)
    standardised = np.asfortranarray((fitted - means) / deviations)
    glm = getattr(adelie.glm, family)(y[is_fitted])
    found = adelie.grpnet(standardised, glm, lmda_path=alphas, early_exit=False, progress_bar=False)
    return found.betas @ ((X[~is_fitted] - means) / deviations).T + found.intercepts[:, None]


def lowest_error():
    folds = [np.arange(len(y)) % 5 == fold for fold in range(5)]
    totals = [DEVIANCES[family](y[tested], predictors(~tested)).sum(axis=1) for tested in folds]
    predictors(np.ones(len(y), bool))
    reached = min(map(len, totals))  # It gives up where it does not converge.
    return sum(each[:reached] for each in totals).min() / len(y)


taken = []
for _ in range(int(rounds)):
    start, error = time.process_time(), lowest_error()
    taken.append(time.process_time() - start)
print(min(taken), error)
