"""The vertex λe₀ is optimal exactly when g = H(w* − v) has g₀ ≥ |gⱼ| for every j."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.algebra import BUDGET, quadratic, symmetric, vector
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import L1


def check(
    rng: np.random.Generator,
    downhill: Formula = lambda hessian, centre, vertex: hessian @ (centre - vertex),
) -> Iterator[Evidence]:
    hessian, centre, t = symmetric(3), vector("c", 3), sp.Symbol("t")
    corners = BUDGET * sp.eye(3)
    vertex = corners[:, 0]
    g = downhill(hessian, centre, vertex)
    yield symbolic(
        "the slope of J along each edge from a vertex, in three dimensions",
        *(
            sp.expand(
                quadratic(hessian, centre, vertex + t * (side * corners[:, j] - vertex))
                .diff(t)
                .subs(t, 0)
                - BUDGET * (g[0] - side * g[j])
            )
            for j in (1, 2)
            for side in (1, -1)
        ),
    )

    def misjudged(problem: Problem) -> bool:
        budget, size = rng.uniform(0.2, 2), len(problem.centre)
        corner = budget * np.eye(size)[0]
        # Centres near the cone, so that both outcomes are common.
        aim = np.r_[rng.uniform(0, 2), rng.uniform(-1, 1, size - 1)]
        problem = problem._replace(centre=corner + np.linalg.solve(problem.hessian, aim))
        negative_gradient = downhill(problem.hessian, problem.centre, corner)
        margin = negative_gradient[0] - np.abs(negative_gradient[1:]).max()
        on_vertex = not problem.solve(L1, budget=budget)[1:].any()
        return bool(abs(margin) > 1e-9 and on_vertex != (margin > 0))

    yield numerical(
        "against the exact solver, in 2 to 8 dimensions", map(misjudged, problems(rng, 2000)), 0
    )
