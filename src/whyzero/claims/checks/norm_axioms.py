"""Lp for p ≥ 1 and Frobenius are norms; L0 and p < 1 are not."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp

from whyzero.claims.algebra import vector
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic


def _lp(x: Any, p: Any) -> Any:
    return sum(abs(each) ** p for each in x) ** (1 / p)


def check(
    rng: np.random.Generator,
    norm: Formula = _lp,
    frobenius: Formula = lambda matrix: np.sqrt((matrix**2).sum()),
    least_p: float = 1.0,
) -> Iterator[Evidence]:
    p, scale = sp.symbols("p t", positive=True)
    sizes, x, y = vector("s", 3, positive=True), vector("x", 3), vector("y", 3)
    two, cross = sp.Integer(2), x.cross(y)
    yield symbolic(
        "scaling for every p, and the identity behind the triangle inequality for p = 2",
        sp.factor(sp.expand_power_base(norm(-scale * sizes, p)), deep=True)
        - scale * norm(sizes, p),
        sp.expand(norm(x, two) ** 2 * norm(y, two) ** 2 - x.dot(y) ** 2 - cross.dot(cross)),
    )
    half, count = sp.Rational(1, 2), sum(sp.limit(abs(scale * each) ** p, p, 0) for each in (1, 3))
    yield symbolic(
        "the counterexamples: L0 ignores scale, and p = ½ breaks the triangle inequality",
        count - 2,
        norm([1, 1], half) - 4,
        norm([1, 0], half) + norm([0, 1], half) - 2,
    )

    def violations(size: Formula, shape: tuple[int, ...]) -> list[float]:
        (u, v), factor = rng.standard_normal((2, *shape)), rng.uniform(-3, 3)
        return [
            float(size(u) <= 0) + size(0 * u),
            size(factor * u) / size(u) - abs(factor),
            max(size(u + v) / (size(u) + size(v)) - 1, 0),
        ]

    orders = [least_p, *least_p + rng.exponential(1, 1999)]
    errors = (violations(lambda u, order=order: norm(u, order), (5,)) for order in orders)
    yield numerical("the three axioms for random p and vectors", errors, 1e-12)
    yield numerical(
        "the three axioms for Frobenius",
        (violations(frobenius, (3, 4)) for _ in range(2000)),
        1e-12,
    )
