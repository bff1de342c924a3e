"""A binding budget and one α have the same optimum."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import ALPHA, gradient, vector
from whyzero.claims.descent import PROJECTIONS, iterate
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import CURVATURES, Problem, problems
from whyzero.solvers import L1, L2, Penalty


def check(
    rng: np.random.Generator,
    strength: Formula = lambda w, slope, budget, order: -w.dot(slope) / budget**order,
) -> Iterator[Evidence]:
    w = vector("w", 3, positive=True).multiply_elementwise(sp.Matrix([1, -1, 1]))
    free, slope = vector("v", 3), vector("g", 3)
    facts = []
    for order, term in ((1, free.norm(1)), (2, free.dot(free) / 2)):
        stationary = (slope + ALPHA * gradient(term, free)).subs(dict(zip(free, w, strict=True)))
        facts.append(
            strength(w, slope, w.norm(order), order).subs(sp.solve(stationary, [*slope])) - ALPHA
        )
    yield symbolic("α, recovered from the stationarity of each penalised loss", *facts)

    def mismatch(problem: Problem, penalty: Penalty, order: int) -> Floats:
        budget = rng.uniform(0.1, 0.9) * float(np.linalg.norm(problem.centre, order))

        def projected(at: Floats) -> Floats:
            return PROJECTIONS[penalty](at - problem.gradient(at) / CURVATURES[1], budget)

        constrained = iterate(projected, problem.centre, 700)[-1]
        alpha = strength(constrained, problem.gradient(constrained), budget, order)
        return np.asarray(
            [problem.solve(penalty, alpha=alpha), problem.solve(penalty, budget=budget)]
            - constrained
        )

    errors = (
        mismatch(problem, *norm) for problem in problems(rng, 15) for norm in ((L1, 1), (L2, 2))
    )
    yield numerical("both exact forms against projected gradient descent", errors, 1e-8)
