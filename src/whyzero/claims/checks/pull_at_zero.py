"""L2's pull fades near 0 and L1's does not; only a proximal step lands there."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from whyzero.arrays import Floats
from whyzero.claims.algebra import ALPHA
from whyzero.claims.descent import adam, iterate
from whyzero.claims.evidence import Evidence, Formula, numerical, symbolic
from whyzero.solvers import L1, Quadratic, solve


def check(
    rng: np.random.Generator,
    decayed: Formula = lambda start, shrinkage, steps: start * (1 - shrinkage) ** steps,
    arrival: Formula = lambda start, gradient: start / gradient,
    adam_first_move: Formula = lambda w, rate, alpha: (rate * np.sign(w), rate * alpha * w),
) -> Iterator[Evidence]:
    start, eta, t = sp.symbols("w0 eta t", positive=True)
    w, k, weight = sp.Function("w"), sp.Symbol("k", integer=True), sp.Symbol("v", positive=True)
    l2_gradient = (ALPHA * weight**2 / 2).diff(weight)
    l1_gradient = (ALPHA * abs(weight)).diff(weight)
    steps = sp.rsolve(w(k + 1) - w(k) + eta * l2_gradient.subs(weight, w(k)), w(k), {w(0): start})
    l2_flow, l1_flow = (
        sp.dsolve(w(t).diff(t) + gradient.subs(weight, w(t)), ics={w(0): start}).rhs
        for gradient in (l2_gradient, l1_gradient)
    )
    yield symbolic(
        "geometric decay under L2, which never reaches 0, and arrival in finite time under L1",
        steps - decayed(start, eta * ALPHA, k),
        l2_flow.is_positive,
        sp.solve(l1_flow, t)[0] - arrival(start, ALPHA),
    )

    starts, stride = rng.uniform(0.5, 2, 200), 0.05
    decay = iterate(lambda v: v - stride * v, starts, 100)
    yield numerical(
        "weight decay, step by step", decay[-1] / decayed(starts, stride, 100) - 1, 1e-10
    )

    def proximal(v: Floats) -> Floats:
        return solve(Quadratic.diagonal(np.ones_like(v), v), L1, alpha=stride).weights

    moving = (iterate(proximal, starts, 100) != 0.0).sum(axis=0)
    plain = iterate(lambda v: v - stride * np.sign(v), starts, 100)
    wrong = (moving != np.ceil(arrival(starts, stride))) | (plain[-1] * plain[-2] >= 0)
    yield numerical(
        "proximal steps land on 0 on time and stay, while subgradient steps chatter", wrong, 0
    )

    moves = [
        starts - adam(np.zeros_like, starts, 0.01, 0.5, decoupled, 1)[1]
        for decoupled in (False, True)
    ]
    yield numerical(
        "Adam's first step, with an L2 term and with decay",
        (np.array(moves) - adam_first_move(starts, 0.01, 0.5)).T,
        1e-9,
    )
