"""Noisy points of a curve with three kinks, and the weights from which a network starts."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.seeding import stream

HALF_WIDTH, NOISE = 2.0, 0.1
TRUE_KINKS, TRUE_BENDS = (-1, 0, 1), (2, -3, 2)


def true_curve(x: Floats) -> Floats:
    return np.asarray(np.maximum(x[:, None] - TRUE_KINKS, 0) @ TRUE_BENDS)


@dataclass(frozen=True)
class RunSource:
    """One run is one trial. Every penalty and alpha is trained on its points, from its start."""

    seed: int
    dimension: int  # the units
    rows: int
    run: int

    @property
    def bytes_per_trial(self) -> int:
        return 8 * (2 * self.rows + 3 * self.dimension)

    def draw(self, block: int, count: int) -> tuple[Floats, Floats, Floats]:
        """x, y, and the rows u, b and v. The start's curvature does not grow with the units."""
        rng = stream(self.seed, f"networks {self.rows}", self.run)
        x = np.sort(rng.uniform(-HALF_WIDTH, HALF_WIDTH, self.rows))
        y = true_curve(x) + NOISE * rng.standard_normal(self.rows)
        u, v = rng.normal(0, min(0.5, np.sqrt(12 / self.dimension)), (2, self.dimension))
        return x, y, np.array([u, -u * rng.uniform(x[0], x[-1], self.dimension), v])
