"""As α grows, the norm never rises and the loss never falls."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.claims.algebra import ALPHA, stationary_point, vector
from whyzero.claims.evidence import Evidence, numerical, symbolic
from whyzero.claims.instances import Problem, problems
from whyzero.solvers import COMPARED, Penalty


def check(
    rng: np.random.Generator, norm_trend: int = -1, loss_trend: int = 1
) -> Iterator[Evidence]:
    w, (curvature, centre) = vector("w", 1), sp.symbols("h c", positive=True)
    loss, facts = curvature * (w[0] - centre) ** 2 / 2, []
    for term in (w[0] ** 2 / 2, w[0]):  # L2, and L1 while the weight is positive
        [best] = stationary_point(loss + ALPHA * term, w)
        for value, trend in ((term, norm_trend), (loss, loss_trend)):
            facts.append(sp.factor(trend * value.subs(w[0], best).diff(ALPHA)).is_positive)
    yield symbolic("the signs of both derivatives in α, for one weight", *facts)

    def against_the_trend(problem: Problem, penalty: Penalty) -> float:
        path = [
            problem.solve(penalty, alpha=alpha) for alpha in np.sort(rng.uniform(0, 6, 20) ** 2)
        ]
        norms, losses = (
            penalty.size(np.array(path)),
            [*map(problem.value, path)],
        )
        return float(
            min((norm_trend * np.diff(norms)).min(), (loss_trend * np.diff(losses)).min(), 0)
        )

    errors = (
        against_the_trend(problem, penalty) for problem in problems(rng, 60) for penalty in COMPARED
    )
    yield numerical("along exact paths of correlated losses", errors, 1e-9)
