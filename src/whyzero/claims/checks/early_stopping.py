"""Gradient flow stopped at time t shrinks nearly as ridge does at α = 1/t."""

from collections.abc import Iterator

import numpy as np
import sympy as sp
from scipy.integrate import solve_ivp

from whyzero.arrays import Floats
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import L2, Quadratic, solve


def check(
    rng: np.random.Generator,
    factor: Formula = lambda time, curvature: 1 - sp.exp(-time * curvature),
    largest_ratio: float = 1.2985,
) -> Iterator[Evidence]:
    t, curvature, centre, x = sp.symbols("t L c x", positive=True)
    w, weight = sp.Function("w"), sp.Symbol("v")
    slope = (curvature * (weight - centre) ** 2 / 2).diff(weight)
    flow = sp.dsolve(w(t).diff(t) + slope.subs(weight, w(t)), ics={w(0): 0}).rhs
    [ridge] = sp.solve(slope + weight / t, weight)
    ratio = sp.simplify((flow / ridge).subs(curvature, x / t))
    peak = ratio.subs(x, sp.nsolve(ratio.diff(x), 2))
    yield symbolic(
        "the flow's solution, and its ratio to ridge: the limits, and the peak by root-finding",
        flow - factor(t, curvature) * centre,
        *(sp.limit(ratio, x, end) - 1 for end in (0, sp.oo)),
        bool(0 <= largest_ratio - peak < 1e-4),
    )
    formula = sp.lambdify((t, curvature), factor(t, curvature))

    def mismatch(problem: Problem) -> Floats:
        time, (values, vectors) = 1 / problem.alpha, np.linalg.eigh(problem.hessian)
        run = solve_ivp(
            lambda _, v: -problem.gradient(v),
            (0, time),
            0 * problem.centre,
            "DOP853",
            rtol=1e-11,
            atol=1e-11,
        )
        return np.asarray(
            run.y[:, -1] @ vectors - formula(time, values) * (problem.centre @ vectors)
        )

    yield numerical(
        "against numerical integration of the flow", map(mismatch, problems(rng, 50)), 1e-8
    )
    values = 10 ** rng.uniform(-3, 3, 20_000)
    ratios = (
        formula(1, values) / solve(Quadratic.diagonal(values, 0 * values + 1), L2, alpha=1).weights
    )
    yield numerical(
        "the ratio to the exact solver stays in its range",
        ratios - ratios.clip(1, largest_ratio),
        1e-10,
    )
