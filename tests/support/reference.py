"""Routes to the answer that share no code with whyzero."""

from pathlib import Path

import cvxpy as cp
import numpy as np

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
ORDER = {"l1": 1, "l2": 2}


def breach(hessian, pull, weights, penalty, alpha, pull_terms=0):
    """`pull_terms` is for a pull that is itself the rounding of larger terms."""
    gradient = hessian @ weights - pull
    if penalty == "l2":
        miss = np.abs(gradient + alpha * weights)
    else:
        miss = np.where(
            weights == 0, np.abs(gradient) - alpha, np.abs(gradient + alpha * np.sign(weights))
        )
    scale = np.abs(hessian).max() * np.abs(weights).max() + max(np.abs(pull).max(), pull_terms)
    return max(miss.max(), 0) / scale if scale else 0.0


def by_cvxpy(X, y, penalty, budget=None, alpha=None):
    w = cp.Variable(X.shape[1])
    loss = cp.sum_squares(y - X @ w) / (2 * len(y))
    if budget is not None:
        problem = cp.Problem(cp.Minimize(loss), [cp.norm(w, ORDER[penalty]) <= budget])
    else:
        term = cp.norm1(w) if penalty == "l1" else cp.sum_squares(w) / 2
        problem = cp.Problem(cp.Minimize(loss + alpha * term))
    problem.solve(solver="CLARABEL", tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-9)
    return w.value


def standardised(X):
    varies = np.ptp(X, axis=0) > 0
    return np.where(varies, (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), 1), 0.0)
