"""The slope of α|w| is α·sign(w) away from 0, and the whole interval [−α, α] at 0."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import ALPHA
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import L1, Quadratic, solve


def check(
    rng: np.random.Generator,
    slopes: Formula = lambda sign, alpha: (alpha * sign, alpha * sign) if sign else (-alpha, alpha),
) -> Iterator[Evidence]:
    size, step = sp.Symbol("s", positive=True), sp.Symbol("t", real=True)
    yield symbolic(
        "the one-sided limits of the difference quotient, at 0 and on each side",
        *(
            sp.limit(ALPHA * (abs(sign * size + step) - abs(sign * size)) / step, step, 0, side)
            - slope
            for sign in (-1, 0, 1)
            for side, slope in zip("-+", slopes(sign, ALPHA), strict=True)
        ),
    )

    def mismatch(problem: Problem) -> list[float]:
        w = rng.uniform(0.1, 2, len(problem.centre)) * rng.integers(-1, 2, len(problem.centre))

        def objective(at: Floats) -> float:
            return problem.value(at) + problem.alpha * float(np.abs(at).sum())

        return [
            (objective(w + length * axis) - objective(w)) / length - problem.gradient(w)[i] - slope
            for i, axis in enumerate(np.eye(len(w)))
            for length, slope in zip(
                (-1e-6, 1e-6), slopes(np.sign(w[i]), problem.alpha), strict=True
            )
        ]

    yield numerical("against one-sided finite differences", map(mismatch, problems(rng, 200)), 1e-5)
    negative_gradients, alphas = rng.uniform(-3, 3, 5000), rng.uniform(0, 3, 5000)
    found = solve(
        Quadratic.diagonal(np.ones((5000, 1)), negative_gradients[:, None]), L1, alpha=alphas
    )
    low, high = slopes(0, alphas)
    wrong = (found.weights[:, 0] == 0.0) != (
        (low <= negative_gradients) & (negative_gradients <= high)
    )
    yield numerical("a weight rests at 0 exactly when the interval holds its pull", wrong, 0)
