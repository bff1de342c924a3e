"""Where one weight leaves zero under α|w|ᵖ, and how far it jumps below p = 1."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp

from whyzero.claims.algebra import ALPHA
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.solvers import Lp, Quadratic, solve

HALF = sp.S.Half


def _stated(p: Any, alpha: Any) -> Any:
    return {0: sp.sqrt(2 * alpha), HALF: 3 * alpha ** sp.Rational(2, 3) / 2, 1: alpha}[p]


def check(
    rng: np.random.Generator,
    threshold: Formula = _stated,
    jump: Formula = lambda p, alpha: (2 * alpha * (1 - p)) ** (sp.S.One / (2 - p)),
) -> Iterator[Evidence]:
    w, centre = sp.symbols("w c", positive=True)
    facts = []
    for p in (0, HALF, 1):
        [even] = sp.solve((w - centre) ** 2 / 2 + ALPHA * w**p - centre**2 / 2, centre)
        [least] = sp.solve(even.diff(w), w) or [0]
        facts += [even.expand().subs(w, least) - threshold(p, ALPHA), least - jump(p, ALPHA)]
    yield symbolic("the least centre at which some size is as good as 0, and that size", *facts)

    def by_brute_force(p: Any, alpha: float, centres: list[float]) -> Any:
        sizes = np.linspace(0, max(centres), 20_001)
        penalties = alpha * np.where(sizes > 0, sizes ** float(p), 0)
        return [sizes[((sizes - each) ** 2 / 2 + penalties).argmin()] for each in centres]

    def by_the_solver(p: Any, alpha: float, centres: list[float]) -> Any:
        return solve(Quadratic.diagonal([1, 1], centres), Lp(float(p)), alpha=alpha).weights

    for name, method in (("a search of 20,001 sizes", by_brute_force), ("solve", by_the_solver)):
        errors = []
        for p, alpha in zip((0, HALF, 1) * 10, rng.uniform(0.1, 5, 30).tolist(), strict=True):
            edge = float(threshold(p, alpha))
            under, over = method(p, alpha, [edge * (1 - 1e-4), edge * (1 + 1e-4)])
            errors.append([under != 0, over == 0, (over - float(jump(p, alpha))) / edge])
        yield numerical(f"{name}, just under and just over each threshold", errors, 1e-3)
