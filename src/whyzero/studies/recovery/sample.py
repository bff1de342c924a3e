"""Noiseless Gaussian measurements of a sparse vector."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.seeding import block_trials, stream


@dataclass(frozen=True)
class RecoverySource:
    """Trials take turns in `strata` equal parts of 0 < k/m ≤ 1, so the theory guides no draw."""

    seed: int
    dimension: int
    measurements: int
    strata: int

    @property
    def bytes_per_trial(self) -> int:
        return 8 * (self.dimension * (self.measurements + 1) + 1)

    def draw(self, block: int, count: int) -> tuple[Floats, Floats, Floats]:
        """Measurement matrices, true vectors, and each trial's stratum."""
        rng = stream(
            self.seed, f"recovery {self.dimension} {self.measurements} {self.strata}", block
        )
        strata = (block * block_trials(self.bytes_per_trial) + np.arange(count)) % self.strata
        matrices = np.empty((count, self.measurements, self.dimension))
        truths = np.zeros((count, self.dimension))
        for matrix, truth, stratum in zip(matrices, truths, strata, strict=True):
            rng.standard_normal(out=matrix)
            non_zeros = max(1, round((stratum + rng.random()) / self.strata * self.measurements))
            truth[rng.choice(self.dimension, non_zeros, replace=False)] = rng.standard_normal(
                non_zeros
            )
        return matrices, truths, strata.astype(np.float64)
