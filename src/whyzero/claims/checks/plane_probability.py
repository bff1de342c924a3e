"""The plane's isotropic L1 rate is (R − λ)² / (R² − λ²/2); others follow by quadrature."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.algebra import (
    BUDGET,
    HALF_WIDTH,
)
from whyzero.claims.evidence import Evidence, Formula, hoeffding, numerical, statistical, symbolic
from whyzero.claims.instances import simulated_any_zero
from whyzero.scenarios.distributions import constant, uniform
from whyzero.scenarios.scenario import Scenario, as_losses, is_definite, square
from whyzero.solvers import L1, solve
from whyzero.studies.plane.theory import plane_l1_rate


def check(
    rng: np.random.Generator,
    rate: Formula = lambda budget, half_width: (
        (half_width - budget) ** 2 / (half_width**2 - budget**2 / 2)
    ),
    quadrature: Formula = plane_l1_rate,
) -> Iterator[Evidence]:
    x, y = sp.symbols("x y", real=True)
    cone = sp.integrate(1, (y, BUDGET - x, x - BUDGET), (x, BUDGET, HALF_WIDTH))
    diamond = 4 * sp.integrate(1, (y, 0, BUDGET - x), (x, 0, BUDGET))
    derived = 4 * cone / ((2 * HALF_WIDTH) ** 2 - diamond)
    yield symbolic(
        "the area of the four cones, and its value 32/49",
        derived - rate(BUDGET, HALF_WIDTH),
        derived.subs({BUDGET: 2, HALF_WIDTH: 10}) - sp.Rational(32, 49),
    )
    one, centre = constant(1), square(10)
    isotropic = Scenario("", one, one, constant(0), centre, 0)
    errors = (
        quadrature(isotropic, budget) - rate(budget, 10) for budget in rng.uniform(0.1, 10, 50)
    )
    yield numerical("against the quadrature that serves every scenario", errors, 1e-12)

    trials = 400_000
    simulated = (
        simulated_any_zero(rng, trials, np.eye(2), budget, 10) - rate(budget, 10)
        for budget in (2, 6)
    )
    yield statistical("exact solves of isotropic losses", simulated, trials, hoeffding(trials))

    def mismatch(scenario: Scenario) -> float:
        rows = np.hstack([scenario.draw(rng) for _ in range(20)])
        rows = rows[:, is_definite(rows) & (np.abs(rows[3:]).sum(axis=0) > 2)][:, :trials]
        found = solve(as_losses(rows), L1, budget=2)
        return float((found.weights == 0.0).any(axis=1).mean() - quadrature(scenario, 2))

    wide = uniform(0, 10)
    scenarios = [
        Scenario("", wide, wide, uniform(-2, 2), centre, 0),
        Scenario("", wide, constant(0.1), constant(0), centre, 0.5),
    ]
    yield statistical(
        "the quadrature against exact solves, for random H",
        map(mismatch, scenarios),
        trials,
        hoeffding(trials),
    )
