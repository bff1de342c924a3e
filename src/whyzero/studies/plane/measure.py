"""The three ways to count a zero in the plane."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Arrays, Flags, Floats, Ints
from whyzero.pipeline.tally import Tally, log_histogram
from whyzero.scenarios.scenario import PlaneSource, as_losses
from whyzero.solvers import Penalty, Quadratic, solve
from whyzero.studies.plane.grid import grid_zeros

METHODS = ("grid", "threshold", "exact")
# Near misses have |wh| under these shares of budget²: one and two of Parr's steps on the circle.
NEAR_MISSES = (0.075, 0.15)


def _has_zero(weights: Floats) -> Flags:
    return np.asarray((weights[:, 0] == 0.0) | (weights[:, 1] == 0.0))


class Trials(NamedTuple):
    """A block, as one penalty sees it."""

    rows: Floats
    losses: Quadratic
    penalty: Penalty
    taken: Flags  # which of the losses are its trials
    rejected: Ints


class _EachPenalty(ABC):
    """Its tallies have a row for each of the source's penalties."""

    @abstractmethod
    def count(self, trials: Trials, budget: float | None) -> Tally: ...

    def __call__(self, source: PlaneSource, drawn: Arrays) -> Tally:
        rows, masks, rejected = drawn
        # The penalties share nearly all losses. Solving a few too many beats building them twice.
        losses = as_losses(rows)
        tallies = [
            self.count(Trials(rows, losses, *own), source.budget)
            for own in zip(source.penalties, masks, rejected, strict=True)
        ]
        return {name: np.array([tally[name] for tally in tallies]) for name in tallies[0]}


@dataclass(frozen=True)
class Zeros(_EachPenalty):
    grid_points: int
    threshold: float

    def judge(self, trials: Trials, budget: float) -> tuple[list[Flags], Floats]:
        """Whether each trial is a zero by each of METHODS, and its `dist`."""
        weights = solve(trials.losses, trials.penalty, budget=budget).weights
        dist = np.abs(weights[:, 0] * weights[:, 1])[trials.taken]
        on_grid = grid_zeros(trials.losses, trials.penalty, budget, self.grid_points)[trials.taken]
        return [on_grid, dist < self.threshold, _has_zero(weights)[trials.taken]], dist

    def count(self, trials: Trials, budget: float | None) -> Tally:
        assert budget
        zeros, dist = self.judge(trials, budget)
        bands = [dist < share * budget**2 for share in NEAR_MISSES]
        return {
            "zeros": np.array([np.count_nonzero(flags) for flags in zeros]),
            "near": np.array(
                [[np.count_nonzero(band & ~flags) for band in bands] for flags in zeros]
            ),
            "dist": log_histogram(dist),
            "rejected": trials.rejected,
        }


@dataclass(frozen=True)
class Points(Zeros):
    """Each trial by itself. It is only ever given the first block, so nothing is added up."""

    def count(self, trials: Trials, budget: float | None) -> Tally:
        assert budget
        zeros, dist = self.judge(trials, budget)
        rows = trials.rows[:, trials.taken]
        return {"rows": rows, "zeros": np.array(zeros, dtype=np.int64), "dist": dist}


@dataclass(frozen=True)
class Refinement(_EachPenalty):
    grid_points: tuple[int, ...]

    def count(self, trials: Trials, budget: float | None) -> Tally:
        assert budget
        zeros = [grid_zeros(trials.losses, trials.penalty, budget, n) for n in self.grid_points]
        return {"zeros": np.array([np.count_nonzero(each & trials.taken) for each in zeros])}


@dataclass(frozen=True)
class Penalised(_EachPenalty):
    alphas: tuple[float, ...]

    def count(self, trials: Trials, budget: float | None) -> Tally:
        found = (solve(trials.losses, trials.penalty, alpha=a).weights for a in self.alphas)
        return {"zeros": np.array([np.count_nonzero(_has_zero(w) & trials.taken) for w in found])}
