"""One loss, solved under both balls, for the figures that show the geometry."""

import numpy as np

from whyzero.pipeline.files import Row, Sheet
from whyzero.scenarios.cones import zero_probability
from whyzero.scenarios.scenario import as_losses, hessians, square
from whyzero.solvers import COMPARED, L1, L2, Penalty, solve

LOSS = {"a": 2.0, "b": 1.5, "c": 0.8, "w0": 1.2, "h0": 4.6}
BUDGET, HALF_WIDTH = 2.0, 10.0


def example() -> dict[str, Sheet]:
    loss = np.array([*LOSS.values()])[:, None]
    chances: dict[Penalty, float] = {
        L1: zero_probability(hessians(loss), square(HALF_WIDTH), BUDGET)[0],
        L2: 0.0,
    }
    rows: list[Row] = []
    for penalty in COMPARED:
        [[w, h]] = solve(as_losses(loss), penalty, budget=BUDGET).weights
        setting = {"penalty": penalty.name, "budget": BUDGET, "half_width": HALF_WIDTH, **LOSS}
        rows.append({**setting, "w": w, "h": h, "zero_probability": chances[penalty]})
    return {"example": Sheet(rows)}
