"""For 1 < p ≤ 2 there is no zero, and the share of coefficients under ε falls like ε^(p−1)."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.evidence import Evidence, Formula, hoeffding, numerical, statistical, symbolic
from whyzero.claims.instances import simulated_optima
from whyzero.solvers import Lp, Quadratic, solve
from whyzero.studies.shapes.theory import lp_area


def check(rng: np.random.Generator, exponent: Formula = lambda p: p - 1) -> Iterator[Evidence]:
    w, h, p = sp.symbols("w h p", positive=True)
    level = w**p + h**p
    yield symbolic(
        "the slope of the normal", level.diff(h) / level.diff(w) - (h / w) ** exponent(p)
    )

    def mismatch(power: float) -> float:
        """Of the logarithm of a coefficient far under the budget, from a centre on its ray."""
        small, reach = 10 ** rng.uniform(-200, -20), rng.uniform(0.1, 10)
        centre = [1 + reach, small + reach * small ** exponent(power)]
        found = solve(Quadratic(np.eye(2), centre), Lp(power), budget=1).weights[1]
        return float(np.log(found / small)) if found else np.inf

    yield numerical("exact solves, down to 10⁻²⁰⁰", map(mismatch, rng.uniform(1.01, 2, 60)), 1e-9)

    trials, cut_offs = 100_000, np.array([0, 1e-6, 1e-4, 1e-2])

    def miss(power: float) -> float:
        smaller = np.abs(simulated_optima(rng, trials, np.eye(2), Lp(power), 2, 10)).min(axis=1)
        areas = 8 * cut_offs + 32 * (cut_offs / 2) ** exponent(power)
        shares = (smaller[:, None] <= cut_offs).mean(axis=0)
        return float(np.abs(shares - 8 * areas / (400 - lp_area(power, 2))).max())

    yield statistical(
        "the shares at 0 and under three cut-offs",
        map(miss, (1.1, 1.25)),
        trials,
        hoeffding(trials),
    )
