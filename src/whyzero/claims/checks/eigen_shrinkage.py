"""L2 scales each eigen-direction of H by Λ / (Λ + α)."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import ALPHA, gradient, quadratic, vector
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import L2


def check(
    rng: np.random.Generator,
    factor: Formula = lambda curvature, alpha: curvature / (curvature + alpha),
) -> Iterator[Evidence]:
    curvatures, along, centre = vector("L", 2, positive=True), vector("u", 2), vector("c", 2)
    axes = sp.rot_axis3(sp.Symbol("theta", real=True))[:2, :2]
    w, hessian = axes @ along, axes @ sp.diag(*curvatures) @ axes.T
    objective = quadratic(hessian, axes @ centre, w) + ALPHA / 2 * w.dot(w)
    [derived] = sp.linsolve(
        [sp.trigsimp(each.expand()) for each in gradient(objective, along)], [*along]
    )
    yield symbolic(
        "the optimum of a rotated loss, and that flat directions shrink most",
        *(derived[i] - factor(curvatures[i], ALPHA) * centre[i] for i in range(2)),
        sp.factor(factor(curvatures[0], ALPHA).diff(curvatures[0])).is_positive,
    )

    def mismatch(problem: Problem) -> Floats:
        values, vectors = np.linalg.eigh(problem.hessian)
        return np.asarray(
            problem.solve(L2) @ vectors - factor(values, problem.alpha) * (problem.centre @ vectors)
        )

    yield numerical("against the exact solver", map(mismatch, problems(rng, 500)), 1e-9)
