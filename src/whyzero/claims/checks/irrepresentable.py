"""Without noise, the lasso finds the true signs only if no other feature mimics the true ones."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.algebra import ALPHA, gradient, inverse, quadratic, stationary_point, vector
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import Quadratic, l1_path

TRUE = 2  # The first features are the true ones.


def check(
    rng: np.random.Generator,
    mimicry: Formula = lambda across, within, signs: across @ inverse(within) @ signs,
) -> Iterator[Evidence]:
    third = sp.Rational(2, 3)
    example = sp.Matrix([[1, 0, third], [0, 1, third], [third, third, 1]])
    r, a, b = sp.symbols("r a b", real=True)
    hessian, w, truth = (
        sp.Matrix([[1, r, a], [r, 1, b], [a, b, 1]]),
        vector("w", 3),
        vector("t", TRUE),
    )
    loss, signs = quadratic(hessian, truth.col_join(sp.zeros(1, 1)), w), sp.Matrix([1, -1])
    on_support = stationary_point(loss.subs(w[2], 0) + ALPHA * signs.dot(w[:TRUE, :]), w[:TRUE, :])
    negative_gradient = -gradient(loss, w)[2].subs(dict(zip(w, [*on_support, 0], strict=True)))
    yield symbolic(
        "the pull on a false feature, and its values in the example",
        negative_gradient - ALPHA * mimicry(hessian[TRUE:, :TRUE], hessian[:TRUE, :TRUE], signs)[0],
        mimicry(example[TRUE:, :TRUE], sp.eye(2), sp.Matrix([1, 1]))[0] - 2 * third,
        mimicry(example[TRUE:, :TRUE], sp.eye(2), sp.Matrix([-1, 1]))[0],
    )

    def is_misjudged(problem: Problem) -> bool:
        """Signs change only at knots, so the middle of each stretch of the path tells all."""
        hessian, truth = problem.hessian, problem.centre * (np.arange(len(problem.centre)) < TRUE)
        path = l1_path(Quadratic(hessian, truth))
        between = path.at((path.alphas[1:] + path.alphas[:-1]) / 2)
        is_found = (np.sign(between) == np.sign(truth)).all(axis=1).any()
        size = mimicry(hessian[TRUE:, :TRUE], hessian[:TRUE, :TRUE], np.sign(truth[:TRUE]))
        return bool(is_found != (np.abs(size).max() < 1))

    fixed = [
        Problem(np.array(example, dtype=float), np.array([first, 3.0, 0]), 0) for first in (2, -2)
    ]
    cases = [*fixed, *(each for each in problems(rng, 400) if len(each.centre) > TRUE)]
    yield numerical(
        "some α gives the true signs exactly when the condition holds", map(is_misjudged, cases), 0
    )
