"""Gaussian features, a few true weights of ±1, and a noisy target."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.seeding import block_trials, stream


@dataclass(frozen=True)
class NoisySource:
    seed: int
    name: str
    dimension: int
    rows: int
    non_zeros: int
    noise: float  # The noise's deviation is this times √rows.

    @property
    def bytes_per_trial(self) -> int:
        return 8 * (self.rows + 1) * (self.dimension + 1)

    def draw(self, block: int, count: int) -> tuple[Floats, Floats, Floats, Floats]:
        """Each trial's number, features, target and true weights."""
        rng = stream(self.seed, f"selection {self.name}", block)
        matrices = np.empty((count, self.rows, self.dimension))
        targets, truths = np.empty((count, self.rows)), np.zeros((count, self.dimension))
        for matrix, target, truth in zip(matrices, targets, truths, strict=True):
            rng.standard_normal(out=matrix)
            places = rng.choice(self.dimension, self.non_zeros, replace=False)
            truth[places] = rng.choice([-1, 1], self.non_zeros)
            target[:] = matrix @ truth + rng.normal(0, self.noise * np.sqrt(self.rows), self.rows)
        first = block * block_trials(self.bytes_per_trial)
        return first + np.arange(count, dtype=np.float64), matrices, targets, truths
