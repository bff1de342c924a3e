"""The elastic net's vertex has a cone of slope κ, which gives its zero rate in closed form."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.algebra import BUDGET
from whyzero.claims.evidence import Evidence, Formula, hoeffding, numerical, statistical, symbolic
from whyzero.claims.instances import simulated_optima
from whyzero.solvers import ElasticNet, Quadratic, solve
from whyzero.studies.shapes.theory import cone_slope, elastic_area


def check(rng: np.random.Generator, slope: Formula = cone_slope) -> Iterator[Evidence]:
    w, h, ratio = sp.symbols("w h rho", positive=True)
    penalty = ratio * (w + h) + (1 - ratio) * (w**2 + h**2) / 2
    normal = (penalty.diff(h) / penalty.diff(w)).subs({w: BUDGET, h: 0})
    yield symbolic("the slope of the normal beside the vertex", normal - slope(ratio, BUDGET))

    def misjudged(share: float, budget: float) -> bool:
        """A centre just inside the cone's edge, and one just outside it."""
        reach = rng.uniform(0.1, 10)
        across = reach * slope(share, budget) * np.array([1 - 1e-6, 1 + 1e-6])
        losses = Quadratic.diagonal(np.ones((2, 2)), [[budget + reach, y] for y in across])
        inside, outside = solve(losses, ElasticNet(share), budget=budget).weights[:, 1]
        return bool(inside != 0 or outside == 0)

    cases = zip(rng.uniform(0.01, 0.99, 40), rng.uniform(0.1, 8, 40), strict=True)
    yield numerical("exact solves on both sides of its edge", (misjudged(*c) for c in cases), 0)

    trials = 100_000
    optima = simulated_optima(rng, trials, np.eye(2), ElasticNet(0.5), 2, 10)
    miss = (optima == 0).any(axis=1).mean() - 256 * slope(0.5, 2) / (400 - elastic_area(0.5, 2))
    yield statistical("the rate at ρ = ½", [miss], trials, hoeffding(trials))
