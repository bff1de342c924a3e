"""How many coefficients are zero in any dimension, which ones, and how small the rest are."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Arrays, Flags, Floats, Ints
from whyzero.pipeline.tally import Tally, log_histogram
from whyzero.solvers import COMPARED, L1, L2, Quadratic, solve
from whyzero.solvers.kernels.compiling import kernel
from whyzero.studies.dimensions.sample import HALF_WIDTH, LARGEST_CURVATURE, FamilySource

MAP_CELLS = 20  # along each of curvature and |centre|


def _zero_counts(zeros: Flags) -> Ints:
    return np.bincount(zeros.sum(axis=1), minlength=zeros.shape[1] + 1)


@kernel
def _count_dropped(
    curvatures: Floats,
    middles: Floats,
    centres: Floats,
    zeros: Flags,
    extent: tuple[float, float],
    halves: Ints,
    cells: Ints,
) -> None:
    """`middles` holds the highest curvature of each trial's flatter half. Ties go by position."""
    size = centres.shape[1]
    for n in range(len(centres)):
        ties_left = size // 2
        for j in range(size):
            ties_left -= curvatures[n, j] < middles[n]
        flatter = total = 0
        for j in range(size):
            tied = (curvatures[n, j] == middles[n]) & (ties_left > 0)
            ties_left -= tied
            flatter += zeros[n, j] & ((curvatures[n, j] < middles[n]) | tied)
            total += zeros[n, j]
            column = min(int(curvatures[n, j] / extent[0] * MAP_CELLS), MAP_CELLS - 1)
            row = min(int(abs(centres[n, j]) / extent[1] * MAP_CELLS), MAP_CELLS - 1)
            cells[0, column * MAP_CELLS + row] += 1
            cells[1, column * MAP_CELLS + row] += zeros[n, j]
        halves[0, flatter] += 1
        halves[1, total - flatter] += 1


def _which_are_dropped(hessians: Floats, centres: Floats, zeros: Flags) -> Tally:
    curvatures = hessians if hessians.ndim == 2 else np.einsum("nii->ni", hessians).copy()
    size, half = centres.shape[1], centres.shape[1] // 2
    middles = np.partition(curvatures, half - 1, axis=1)[:, half - 1].copy()
    halves, cells = np.zeros((2, size - half + 1), np.int64), np.zeros((2, MAP_CELLS**2), np.int64)
    _count_dropped(
        curvatures, middles, centres, zeros, (LARGEST_CURVATURE, HALF_WIDTH), halves, cells
    )
    return {
        "flatter": halves[0, : half + 1],
        "steeper": halves[1],
        "map all": cells[0],
        "map zeros": cells[1],
    }


@dataclass(frozen=True)
class Shares:
    relative_budget: float

    def __call__(self, source: FamilySource, drawn: Arrays) -> Tally:
        hessians, centres, *outside = drawn
        build = Quadratic.diagonal if hessians.ndim == 2 else Quadratic
        losses, tally, sizes = build(hessians, centres), {}, {}
        for penalty, moved in zip(COMPARED, outside, strict=True):
            kept_out = build(hessians, moved) if len(moved) else losses
            fixed = solve(kept_out, penalty, budget=source.fixed_budget).weights
            budgets = self.relative_budget * penalty.size(centres)
            found = np.abs(solve(losses, penalty, budget=budgets).weights)
            sizes[penalty] = found / found.max(axis=1, keepdims=True)
            tally[f"fixed {penalty.name}"] = _zero_counts(fixed == 0.0)
            tally[f"relative {penalty.name}"] = _zero_counts(found == 0.0)
            tally[f"sizes {penalty.name}"] = log_histogram(sizes[penalty])
        tally["smallest"] = log_histogram(sizes[L2].min(axis=1))
        return tally | _which_are_dropped(hessians, centres, sizes[L1] == 0.0)
