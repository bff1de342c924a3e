"""The L2 optimum is (H + αI)⁻¹Hw*."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.claims.algebra import (
    ALPHA,
    inverse,
    plus_diagonal,
    quadratic,
    stationary_point,
    symmetric,
    vector,
)
from whyzero.claims.descent import iterate
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import CURVATURES, Problem, problems
from whyzero.solvers import L2


def _by_descent(problem: Problem) -> Floats:
    rate = 1 / (CURVATURES[1] + problem.alpha)
    trail = iterate(
        lambda w: w - rate * (problem.gradient(w) + problem.alpha * w), 0 * problem.centre, 600
    )
    return np.asarray(trail[-1])


def check(
    rng: np.random.Generator,
    optimum: Formula = lambda hessian, centre, alpha: (
        inverse(plus_diagonal(hessian, alpha)) @ hessian @ centre
    ),
) -> Iterator[Evidence]:
    hessian, centre, w = symmetric(2), vector("c", 2), vector("w", 2)
    derived = stationary_point(quadratic(hessian, centre, w) + ALPHA / 2 * w.dot(w), w)
    yield symbolic(
        "the stationary point in two dimensions", derived - optimum(hessian, centre, ALPHA)
    )
    yield numerical(
        "against the exact solver", (optimum(*p) - p.solve(L2) for p in problems(rng, 500)), 1e-9
    )
    yield numerical(
        "against gradient descent", (optimum(*p) - _by_descent(p) for p in problems(rng, 50)), 1e-9
    )
