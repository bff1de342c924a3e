"""The centres whose L2 optimum has a zero form a set of dimension d − 1."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import ALPHA, BUDGET, gradient, inverse, quadratic, symmetric, vector
from whyzero.claims.evidence import Evidence, Formula, numerical, statistical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import L2, Penalty, Quadratic, solve


def check(
    rng: np.random.Generator,
    centre_for: Formula = lambda hessian, optimum, alpha: (
        optimum + alpha * inverse(hessian) @ optimum
    ),
    never_zero: Penalty = L2,
) -> Iterator[Evidence]:
    hessian, centre, w, angle = symmetric(3), vector("c", 3), vector("w", 3), sp.Symbol("theta")
    slope = gradient(quadratic(hessian, centre, w) + ALPHA / 2 * w.dot(w), w)
    [derived] = sp.linsolve([*slope.expand()], [*centre])
    on_axis_plane = BUDGET * sp.Matrix([0, sp.cos(angle), sp.sin(angle)])
    surface = centre_for(sp.Matrix([[2, 1, 0], [1, 2, 1], [0, 1, 2]]), on_axis_plane, ALPHA)
    yield symbolic(
        "the centres of a given optimum; in three dimensions, those with a zero form a surface",
        (sp.Matrix(derived) - centre_for(hessian, w, ALPHA)).applyfunc(sp.cancel),
        surface.jacobian([angle, ALPHA]).subs(angle, 0).rank() == 2,
    )

    tilted, on_axis = sp.Matrix([[2, 1], [1, 2]]), sp.Matrix([0, sp.Symbol("h", positive=True)])
    yield symbolic(
        "with correlation, a centre on an axis and an optimum on it exclude each other",
        sp.factor(-centre_for(tilted, on_axis, ALPHA)[0]).is_positive,
    )

    def mismatch(problem: Problem) -> Floats:
        optimum = np.r_[0, problem.centre[1:]]
        placed = problem._replace(centre=centre_for(problem.hessian, optimum, problem.alpha))
        return np.asarray(placed.solve(L2, budget=float(np.linalg.norm(optimum))) - optimum)

    yield numerical("centres on that set do give a zero", map(mismatch, problems(rng, 500)), 1e-9)

    def zeros(problem: Problem) -> float:
        centres = rng.uniform(-10, 10, (10_000, len(problem.centre)))
        losses = Quadratic(
            np.broadcast_to(problem.hessian, (10_000, *problem.hessian.shape)), centres
        )
        return int(np.count_nonzero(solve(losses, never_zero, budget=2).weights == 0.0))

    # Rounding alone makes an exact zero with a probability near 1e-16 a coefficient.
    yield statistical("random centres give no zero", map(zeros, problems(rng, 20)), 10_000, 0)
