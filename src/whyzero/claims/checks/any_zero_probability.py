"""The probability that an isotropic L1 optimum in d dimensions has no zero."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp

from whyzero.claims.algebra import ALPHA, BUDGET, HALF_WIDTH, vector
from whyzero.claims.evidence import Evidence, Formula, hoeffding, numerical, statistical, symbolic
from whyzero.claims.instances import simulated_any_zero
from whyzero.studies.dimensions.theory import any_zero_probability


def _stated(size: int, budget: Any, half_width: Any) -> Any:
    ball = budget**size / sp.factorial(size)
    prism = size * budget ** (size - 1) / sp.factorial(size - 1)
    return (prism * (half_width - budget * sp.harmonic(size - 1) / size) - ball) / (
        half_width**size - ball
    )


def _over_simplex(integrand: Any, variables: list[Any]) -> Any:
    for i in reversed(range(len(variables))):
        antiderivative = sp.Poly(integrand, variables[i]).integrate().as_expr()
        integrand = antiderivative.subs(variables[i], 1 - sum(variables[:i]))
    return integrand


def _by_integration(size: int) -> Any:
    """Centres v + α·1, for v on the positive facet with v₀ ≥ v₁ ≥ …, up to the cube's wall."""
    mix = [*vector("t", size - 1)]
    corners = [sp.Matrix([BUDGET / k] * k + [0] * (size - k)) for k in range(1, size + 1)]
    point = sum(
        (share * corner for share, corner in zip([*mix, 1 - sum(mix)], corners, strict=True)),
        sp.zeros(size, 1),
    )
    stretch = abs((point + ALPHA * sp.ones(size, 1)).jacobian([*mix, ALPHA]).det())
    volume = sp.factorial(size) * _over_simplex(stretch * (HALF_WIDTH - point[0]), mix)
    return volume / (HALF_WIDTH**size - _over_simplex(BUDGET**size, [*vector("t", size)]))


def check(rng: np.random.Generator, no_zero: Formula = _stated) -> Iterator[Evidence]:
    yield symbolic(
        "the volume of the centres that land inside a facet, for d = 2 to 5",
        *(
            sp.cancel(_by_integration(size) - no_zero(size, BUDGET, HALF_WIDTH))
            for size in range(2, 6)
        ),
    )
    cases = zip(rng.integers(2, 30, 100).tolist(), rng.uniform(0.1, 10, 100), strict=True)
    errors = (
        1 - float(no_zero(size, budget, 10)) - any_zero_probability(size, budget, 10)
        for size, budget in cases
    )
    yield numerical("against the floating-point form that the figures use", errors, 1e-12)
    trials = 300_000
    errors = (
        1
        - float(no_zero(size, budget, 10))
        - simulated_any_zero(rng, trials, np.eye(size), budget, 10)
        for size, budget in ((3, 2), (3, 8), (5, 10))
    )
    yield statistical("exact solves in 3 and 5 dimensions", errors, trials, hoeffding(trials))
