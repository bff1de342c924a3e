"""Weight decay on two factors is L1 on their product."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.claims.instances import problems
from whyzero.solvers import L1

STEP, STEPS = 0.01, 6000


def check(rng: np.random.Generator, least_cost: Formula = abs) -> Iterator[Evidence]:
    u, size = sp.symbols("u s", positive=True)
    cost = (u**2 + (size / u) ** 2) / 2
    [cheapest] = sp.solve(cost.diff(u), u)
    yield symbolic(
        "the cheapest pair of factors with a given product",
        cost.subs(u, cheapest) - least_cost(size),
        cost - least_cost(size) - (u - size / u) ** 2 / 2,
    )

    cases = [each for each in problems(rng, 200) if len(each.centre) == 4]
    hessians, centres, alphas = (np.array(column) for column in zip(*cases, strict=True))
    first, second = np.ones_like(centres), rng.uniform(-0.5, 0.5, centres.shape)
    for _ in range(STEPS):
        slopes = np.einsum("nij,nj->ni", hessians, first * second - centres)
        first, second = (
            first - STEP * (slopes * second + alphas[:, None] * first),
            second - STEP * (slopes * first + alphas[:, None] * second),
        )
    gaps = []
    for case, own, other in zip(cases, first, second, strict=True):
        reached, lasso = (
            case.value(own * other) + case.alpha * (own @ own + other @ other) / 2,
            case.solve(L1),
        )
        gaps.append(reached / (case.value(lasso) + case.alpha * least_cost(lasso).sum()) - 1)
    # A weight that the lasso only just sets to zero fades slowly: its cost falls like 1 / time.
    yield numerical(
        "descent with weight decay on the factors reaches the lasso's objective", gaps, 1e-3
    )
