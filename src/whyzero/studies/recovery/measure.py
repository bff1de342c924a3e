"""Whether the smallest solution that fits the measurements is the true vector."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Arrays
from whyzero.pipeline.tally import Tally
from whyzero.solvers import COMPARED, Quadratic, solve
from whyzero.studies.recovery.sample import RecoverySource

RECOVERED = 1e-6  # largest relative error that counts as success


@dataclass(frozen=True)
class Successes:
    def __call__(self, source: RecoverySource, drawn: Arrays) -> Tally:
        """Rows of trials, L1 successes and L2 successes; by stratum, and by number of non-zeros."""
        by_stratum = np.zeros((3, source.strata), dtype=np.int64)
        by_non_zeros = np.zeros((3, source.measurements + 1), dtype=np.int64)
        for matrix, truth, stratum in zip(*drawn, strict=True):
            loss = Quadratic.from_regression(matrix, matrix @ truth)
            found = [solve(loss, penalty, alpha=0).weights for penalty in COMPARED]
            recovered = np.linalg.norm(found - truth, axis=1) < RECOVERED * np.linalg.norm(truth)
            by_stratum[:, int(stratum)] += [1, *recovered]
            by_non_zeros[:, np.count_nonzero(truth)] += [1, *recovered]
        return {"by stratum": by_stratum, "by non-zeros": by_non_zeros}
