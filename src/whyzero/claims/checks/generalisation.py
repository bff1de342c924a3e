"""Some α > 0 gives ridge a lower expected error than least squares; a large α a rising one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp

from whyzero.claims.algebra import (
    ALPHA,
    stationary_point,
    vector,
)
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import L2, Quadratic, solve

ROWS = 12


def check(
    rng: np.random.Generator,
    risk: Formula = lambda curvature, truth, noise, alpha: (
        (alpha**2 * truth**2 + curvature * noise) / (curvature + alpha) ** 2
    ),
    best_alpha: Formula = lambda truth, noise: noise / truth**2,
) -> Iterator[Evidence]:
    """Both formulas are for one eigen-direction, and `noise` is σ²/n."""
    curvature, truth, noise, t = sp.symbols("L u v t", positive=True)
    w, z = vector("w", 1), sp.Symbol("z", real=True)
    least_squares = truth + sp.sqrt(noise / curvature) * z
    [ridge] = stationary_point(
        curvature * (w[0] - least_squares) ** 2 / 2 + ALPHA / 2 * w[0] ** 2, w
    )
    density = sp.exp(-(z**2) / 2) / sp.sqrt(2 * sp.pi)
    terms = sp.Poly((ridge - truth) ** 2, z).terms()
    expected: Any = sum(
        term * sp.integrate(z**power * density, (z, -sp.oo, sp.oo)) for (power,), term in terms
    )
    slope, turn = expected.diff(ALPHA), best_alpha(truth, noise)
    yield symbolic(
        "the expected error by integration; it falls from α = 0 up to the best α, and then rises",
        expected - risk(curvature, truth, noise, ALPHA),
        sp.factor(slope.subs(ALPHA, 0)).is_negative,
        sp.factor(slope.subs(ALPHA, turn / (1 + t))).is_negative,
        sp.factor(slope.subs(ALPHA, turn * (1 + t))).is_positive,
    )

    def mismatch(problem: Problem) -> list[float]:
        size, (values, vectors) = len(problem.centre), np.linalg.eigh(problem.hessian)
        features = (
            np.sqrt(ROWS)
            * np.linalg.qr(rng.standard_normal((ROWS, size)))[0]
            @ (vectors * np.sqrt(values)).T
        )
        truths = rng.uniform(0.5, 2, size)
        # The error is quadratic in the noise, so these 2n points give its mean exactly.
        noises = np.sqrt(ROWS) * np.vstack([np.eye(ROWS), -np.eye(ROWS)])
        centres = np.linalg.lstsq(features, (features @ vectors @ truths + noises).T)[0].T
        losses = Quadratic(np.broadcast_to(problem.hessian, (2 * ROWS, size, size)), centres)
        turns = best_alpha(truths, 1 / ROWS)
        alphas = [0, turns.min(), turns.max(), 2 * turns.max()]
        errors = [
            ((solve(losses, L2, alpha=a).weights @ vectors - truths) ** 2).sum(axis=1).mean()
            for a in alphas
        ]
        misses = [
            error - risk(values, truths, 1 / ROWS, a).sum()
            for error, a in zip(errors, alphas, strict=True)
        ]
        return [*misses, errors[1] >= errors[0], errors[3] <= errors[2]]

    yield numerical(
        "against exact averages over noisy regressions", map(mismatch, problems(rng, 100)), 1e-9
    )
