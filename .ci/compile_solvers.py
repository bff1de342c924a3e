"""Fill the cache of compiled solvers. Tests that run side by side would each compile them anew.

python .ci/compile_solvers.py models | quadratics
"""

import sys

import numpy as np
from scipy import sparse

import whyzero

rng = np.random.default_rng(0)


def models():
    X, y = sparse.random_array((3000, 2100), density=0.002, rng=rng), np.arange(3000) % 3
    whyzero.LinearClassifier(0.02).fit(X, y)
    for loss, target in {"logistic": y > 0, "multinomial": y, "poisson": y, "squared": y}.items():
        whyzero.cross_validate(rng.normal(size=(60, 50)), target[:60], loss=loss, alphas=[0.1])


def quadratics():
    for size in (2, 10, 100):
        X, centres = rng.normal(size=(3, 2 * size, size)), rng.normal(size=(3, size))
        diagonal = whyzero.Quadratic.diagonal(np.ones((3, size)), centres)
        wide = whyzero.Quadratic.from_regression(X[0].T, centres[0])
        for losses in (whyzero.Quadratic(X.mT @ X, centres), diagonal, wide):
            for penalty in ("l1", "l2", whyzero.ElasticNet(0.5)):
                whyzero.solve(losses, penalty, budget=0.5)
                whyzero.solve(losses, penalty, alpha=0.5)
        whyzero.l1_path(wide)
    for p in (0.5, 1.5):
        whyzero.solve(whyzero.Quadratic([[1, 0.5], [0.5, 1]], [3, 1]), whyzero.Lp(p), budget=1)
        whyzero.solve(diagonal, whyzero.Lp(p), alpha=0.5)


{"models": models, "quadratics": quadratics}[sys.argv[1]]()
