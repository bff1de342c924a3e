"""Single losses, solved for the figures that show the geometry, and the exercises."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.files import Row, Sheet
from whyzero.pipeline.seeding import stream
from whyzero.scenarios.cones import zero_probability
from whyzero.scenarios.scenario import as_losses, hessians, square
from whyzero.solvers import COMPARED, L1, L2, Penalty, Quadratic, solve
from whyzero.studies.explorer.exercises import BUDGET, HALF_WIDTH, exercises

LOSS = {"a": 2.5, "b": 1.6, "c": 0.8, "w0": 1.2, "h0": 4.6}
SOLID_CENTRES = np.array([[2.0, 2.4, 2.4], [1.9, -0.3, 2.0], [0.2, 0.3, 3.0]])
SOLID_TRIALS = 200_000


def example() -> list[Row]:
    loss = np.array([*LOSS.values()])[:, None]
    probabilities: dict[Penalty, float] = {
        L1: zero_probability(hessians(loss), square(HALF_WIDTH), BUDGET)[0],
        L2: 0.0,
    }
    rows: list[Row] = []
    for penalty in COMPARED:
        [[w, h]] = solve(as_losses(loss), penalty, budget=BUDGET).weights
        setting = {"penalty": penalty.name, "budget": BUDGET, "half_width": HALF_WIDTH, **LOSS}
        rows.append({**setting, "w": w, "h": h, "zero_probability": probabilities[penalty]})
    return rows


def solid(seed: int) -> Iterator[Row]:
    """A round loss in three dimensions, and the share of random centres with so many zeros."""

    def optima(centres: Floats) -> Floats:
        return solve(Quadratic.diagonal(np.ones_like(centres), centres), L1, budget=BUDGET).weights

    drawn = stream(seed, "solid").uniform(-HALF_WIDTH, HALF_WIDTH, (SOLID_TRIALS, 3))
    drawn_zeros = (optima(drawn[L1.size(drawn) > BUDGET]) == 0).sum(axis=1)
    for centre, optimum in zip(SOLID_CENTRES, optima(SOLID_CENTRES), strict=True):
        zeros = np.count_nonzero(optimum == 0)
        yield {
            **{f"centre_{n}": each for n, each in enumerate(centre, 1)},
            **{f"optimum_{n}": each for n, each in enumerate(optimum, 1)},
            "budget": BUDGET,
            "half_width": HALF_WIDTH,
            "zeros": zeros,
            "trials": len(drawn_zeros),
            "share": np.mean(drawn_zeros == zeros),
        }


def tables(seed: int) -> dict[str, Sheet]:
    return {
        "example": Sheet(example()),
        "solid": Sheet(solid(seed)),
        "exercises": Sheet(exercises(), 9),
    }
