"""L2 and L1 are posterior modes under Gaussian and Laplace priors; the mean is not sparse."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.optimize import minimize_scalar

from whyzero.claims.algebra import (
    vector,
)
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import (
    Problem,
)
from whyzero.solvers import COMPARED, L1, L2, Penalty, Quadratic, solve

ROWS = 3


def check(
    rng: np.random.Generator,
    l2_alpha: Formula = lambda noise, scale, rows: noise**2 / (rows * scale**2),
    l1_alpha: Formula = lambda noise, scale, rows: noise**2 / (rows * scale),
    laplace_mean: float = 0.2410,
) -> Iterator[Evidence]:
    w, (noise, scale) = sp.Symbol("w", real=True), sp.symbols("sigma tau", positive=True)
    x, y = vector("x", ROWS), vector("y", ROWS)
    likelihood = sp.prod(sp.exp(-(miss**2) / (2 * noise**2)) for miss in y - x * w)
    loss = (y - x * w).dot(y - x * w) / (2 * ROWS)
    pairs: dict[Penalty, tuple[Any, Any, Formula]] = {
        L2: (sp.exp(-(w**2) / (2 * scale**2)), w**2 / 2, l2_alpha),
        L1: (sp.exp(-abs(w) / scale), abs(w), l1_alpha),
    }
    surprise = {
        name: -sp.expand_log(sp.log(likelihood * prior)) for name, (prior, _, _) in pairs.items()
    }
    yield symbolic(
        "minus the log posterior is a multiple of the penalised loss",
        *(
            sp.expand(surprise[name] * noise**2 / ROWS - loss - alpha(noise, scale, ROWS) * term)
            for name, (_, term, alpha) in pairs.items()
        ),
    )
    searched = {
        name: sp.lambdify((w, [*x], [*y], noise, scale), each, "math")
        for name, each in surprise.items()
    }

    def mismatch(penalty: Penalty) -> float:
        features, (spread, width) = rng.uniform(0.5, 2, ROWS), rng.uniform(0.5, 2, 2)
        targets = rng.uniform(-2, 2, ROWS)
        given = features, targets, spread, width
        mode = minimize_scalar(
            searched[penalty], bounds=(-5, 5), args=given, options={"xatol": 1e-9}
        ).x
        regression = Quadratic.from_regression(features[:, None], targets)
        return float(
            solve(regression, penalty, alpha=pairs[penalty][2](spread, width, ROWS)).weights[0]
            - mode
        )

    yield numerical(
        "the exact solver against a search for the mode", map(mismatch, COMPARED * 100), 1e-5
    )

    def moment(power: int) -> float:
        def density(at: float) -> float:
            return at**power * math.exp(-((0.5 - at) ** 2) / 2 - abs(at))

        return quad(density, -np.inf, 0)[0] + quad(density, 0, np.inf)[0]

    mode = Problem(np.eye(1), np.array([0.5]), l1_alpha(1, 1, 1)).solve(L1)[0]
    yield numerical(
        "the example's mode, and its mean by quadrature",
        [[mode, moment(1) / moment(0) - laplace_mean]],
        5e-5,
    )
