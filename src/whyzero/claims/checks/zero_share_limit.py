"""For large d the isotropic zero share is 1 − √s, or all but √(2dλ/R) coefficients."""

import math
from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import (
    BUDGET,
    HALF_WIDTH,
)
from whyzero.claims.evidence import Evidence, Formula, hoeffding, statistical, symbolic
from whyzero.solvers import L1, Quadratic, solve
from whyzero.studies.dimensions.theory import (
    fixed_budget_non_zeros,
    relative_budget_zero_share,
    uneven_zero_share,
)

SIZE = 1_000_000


def check(
    rng: np.random.Generator,
    zero_share: Formula = relative_budget_zero_share,
    non_zeros: Formula = fixed_budget_non_zeros,
    uneven_share: Formula = uneven_zero_share,
) -> Iterator[Evidence]:
    x, kept, share, size = sp.symbols("x q s d", positive=True)
    cut = HALF_WIDTH * (1 - kept)
    spent = sp.factor(sp.integrate((x - cut) / HALF_WIDTH, (x, cut, HALF_WIDTH)))
    [relative] = sp.solve(spent - share * sp.integrate(x / HALF_WIDTH, (x, 0, HALF_WIDTH)), kept)
    [fixed] = sp.solve(size * spent - BUDGET, kept)
    yield symbolic(
        "the threshold that spends the budget on uniform centres",
        1 - relative - zero_share(share),
        size * fixed - non_zeros(size, BUDGET, HALF_WIDTH),
    )

    def optimum(budget: float, relative: bool) -> Floats:
        centre = rng.uniform(-10, 10, SIZE)
        loss = Quadratic.diagonal(np.ones(SIZE), centre)
        return solve(loss, L1, budget=budget * (np.abs(centre).sum() if relative else 1)).weights

    # The same bound holds for a whole empirical distribution (Dvoretzky, Kiefer and Wolfowitz). It
    # enters through the count of zeros, the norm spent and the budget, each with a factor near 1.
    errors = (np.mean(optimum(s, True) == 0.0) - zero_share(s) for s in (0.2, 0.6))
    yield statistical("the zero share of a million coefficients", errors, 1, 4 * hoeffding(SIZE))
    # The count has a variance of a third of itself; eight deviations are rarer than 1e-12.
    expected = non_zeros(SIZE, 20, 10)
    error = np.count_nonzero(optimum(20, False)) / expected - 1
    yield statistical(
        "the non-zeros among a million, as a ratio", [error], 1, 8 / math.sqrt(3 * expected)
    )

    def uneven_miss(share: float, weak_share: float) -> float:
        curvatures = np.where(rng.random(SIZE) < weak_share, 0.1, 10 * (1 - rng.random(SIZE)))
        centre = rng.uniform(-10, 10, SIZE)
        found = solve(Quadratic.diagonal(curvatures, centre), L1, budget=share * L1.size(centre))
        return float(np.mean(found.weights == 0.0) - uneven_share(share, weak_share))

    misses = uneven_miss(0.2, 0.0), uneven_miss(0.2, 0.5), uneven_miss(0.7, 0.5)
    yield statistical("the same share under unequal curvatures", misses, 1, 4 * hoeffding(SIZE))
