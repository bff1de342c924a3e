"""A ridge bounds how far the optimum moves with the data. L1 gives no such bound."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import ALPHA, quadratic, stationary_point, vector
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import ElasticNet


def check(
    rng: np.random.Generator,
    gain: Formula = lambda least, alpha, ratio: 1 / (least + alpha * (1 - ratio)),
) -> Iterator[Evidence]:
    w, (r, ratio, nudge) = vector("w", 2), sp.symbols("r rho delta", positive=True)
    loss = quadratic(sp.Matrix([[1, r], [r, 1]]), sp.zeros(2, 1), w) - w.dot([1 + nudge, 1 - nudge])
    both_kept = stationary_point(loss + ALPHA * (ratio * sum(w) + (1 - ratio) * w.dot(w) / 2), w)
    yield symbolic(
        "how two kept features answer a change along (1, −1), at every ρ",
        both_kept.diff(nudge) - gain(1 - r, ALPHA, ratio) * sp.Matrix([1, -1]),
    )

    def moved(problem: Problem, share: float, change: Floats) -> float:
        """As a share of the bound."""
        other = problem._replace(centre=problem.centre + np.linalg.solve(problem.hessian, change))
        step = other.solve(ElasticNet(share)) - problem.solve(ElasticNet(share))
        bound = gain(np.linalg.eigvalsh(problem.hessian)[0], problem.alpha, share)
        return float(np.linalg.norm(step) / np.linalg.norm(change) / bound)

    excesses = (
        max(moved(problem, share, rng.normal(size=len(problem.centre))) - 1, 0)
        for problem in problems(rng, 100)
        for share in (0, 0.5, 1)
    )
    yield numerical("the bound, on random losses", excesses, 1e-9)

    def twins() -> Problem:
        correlation = rng.uniform(0.5, 0.999)
        hessian = np.array([[1, correlation], [correlation, 1]])
        return Problem(hessian, np.full(2, 3.0), rng.uniform(0.1, 2))

    nudged = np.array([1e-4, -1e-4])
    shortfalls = (moved(twins(), share, nudged) - 1 for share in (0, 0.5, 1) * 20)
    yield numerical("two nearly equal features meet it", shortfalls, 1e-6)
