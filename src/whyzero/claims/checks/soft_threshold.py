"""For a diagonal H the L1 optimum is soft thresholding; with correlation it is not."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from whyzero.claims.algebra import ALPHA, gradient, quadratic, vector
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import problems
from whyzero.solvers import L1


def _by_sign_patterns(hessian: Any, centre: Any) -> Any:
    """The exact optimum at α = 1: the best of the stationary points of all nine faces."""
    w, candidates = vector("w", 2), []
    for signs in product((-1, 0, 1), repeat=2):
        slope = gradient(quadratic(hessian, centre, w) + w.dot(signs), w)
        [point] = sp.linsolve([slope[i] if signs[i] else w[i] for i in range(2)], [*w])
        candidates.append(sp.Matrix(point))
    return min(candidates, key=lambda point: quadratic(hessian, centre, point) + point.norm(1))


def check(
    rng: np.random.Generator,
    optimum: Formula = lambda centre, curvature, alpha: (
        sp.sign(centre) * sp.Max(abs(centre) - alpha / curvature, 0)
    ),
    correlated_optimum: tuple[str, str] = ("22/9", "31/90"),
) -> Iterator[Evidence]:
    (w, centre), (curvature, t) = sp.symbols("w c", real=True), sp.symbols("h t", positive=True)
    right, left = (
        sp.solve((curvature * (w - centre) ** 2 / 2 + side * ALPHA * w).diff(w), w)[0]
        for side in (1, -1)
    )
    # A centre beyond the threshold and one within it, on each side of 0.
    centres = [side * ALPHA / curvature * size for side in (1, -1) for size in (1 + t, 1 / (1 + t))]
    derived, claimed = sp.Max(right, 0) + sp.Min(left, 0), optimum(centre, curvature, ALPHA)
    yield symbolic(
        "the minimum over both half-lines, in each range of the centre",
        *(
            (derived - claimed)
            .subs(centre, each)
            .replace(
                lambda e: isinstance(e, sp.Max | sp.Min), lambda e: e.func(*map(sp.factor, e.args))
            )
            for each in centres
        ),
    )
    hessian, point = sp.Matrix([[5, 4], [4, 5]]) / 5, sp.Matrix([30, 9]) / 10
    yield symbolic(
        "the correlated counterexample, in exact fractions",
        _by_sign_patterns(hessian, point) - sp.Matrix(correlated_optimum),
        [optimum(each, sp.S.One, sp.S.One) for each in point] == [2, 0],
    )
    formula = sp.lambdify((centre, curvature, ALPHA), claimed)
    diagonal = (p._replace(hessian=np.diag(np.diag(p.hessian))) for p in problems(rng, 500))
    errors = (formula(p.centre, np.diag(p.hessian), p.alpha) - p.solve(L1) for p in diagonal)
    yield numerical("against the general active-set solver", errors, 1e-9)
