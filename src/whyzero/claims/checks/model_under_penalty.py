"""Under L1, the optimum of a loss's quadratic model is right only to first order in α."""

from collections.abc import Iterator

import numpy as np
import sympy as sp
from scipy.special import expit

from whyzero.claims.algebra import ALPHA
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, logistic_model
from whyzero.solvers import L1, Logistic, solve


def check(
    rng: np.random.Generator,
    order: int = 2,
    true_limit: Formula = lambda true_gradient, model_gradient: true_gradient,
) -> Iterator[Evidence]:
    w, share = sp.Symbol("w", real=True), sp.Rational(9, 10)
    slope = (sp.log(1 + sp.exp(w)) - share * w).diff(w)
    [true] = sp.solve(slope + ALPHA, w)
    centre = true.subs(ALPHA, 0)
    curvature = slope.diff(w).subs(w, centre)
    gap = [
        sp.simplify((true - centre + ALPHA / curvature).diff(ALPHA, n).subs(ALPHA, 0))
        for n in range(order + 1)
    ]
    yield symbolic(
        "for one weight, the two optima part in the second order", *gap[:-1], gap[-1] != 0
    )
    yield symbolic(
        "the true weight reaches zero at the pull at zero, which is over the model's",
        true.subs(ALPHA, true_limit(-slope.subs(w, 0), curvature * centre)),
        curvature * centre < -slope.subs(w, 0),
    )

    def table() -> tuple[Logistic, Problem, float]:
        features = rng.standard_normal((200, 3))
        labels = rng.random(200) < expit(features @ [2, -1.5, 1])
        max_gradient = np.abs((labels - 0.5) @ features).max() / 200
        return Logistic(features, labels), logistic_model(features, labels), float(max_gradient)

    def order_of_the_gap(loss: Logistic, model: Problem) -> float:
        gaps = [
            np.linalg.norm(solve(loss, L1, alpha=alpha).weights - model.solve(L1, alpha=alpha))
            for alpha in (2e-5, 1e-5)
        ]
        return float(np.log2(gaps[0] / gaps[1]))

    def misses_the_limit(loss: Logistic, model: Problem, max_gradient: float) -> bool:
        limit = true_limit(max_gradient, np.abs(model.hessian @ model.centre).max())
        under, over = (solve(loss, L1, alpha=limit * step).weights for step in (0.999, 1.001))
        return bool(over.any() or not under.any())

    tables = [table() for _ in range(20)]
    orders = (order_of_the_gap(loss, model) - order for loss, model, _ in tables)
    yield numerical("halving a small α quarters the gap, in logistic regression", orders, 0.05)
    yield numerical(
        "the α from which all weights are zero", (misses_the_limit(*each) for each in tables), 0
    )
