"""Random losses L = a(w − w0)² + b(h − h0)² + c(w − w0)(h − h0) centred outside a ball."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyzero.arrays import Arrays, Flags, Floats, Ints
from whyzero.pipeline.seeding import block_trials, stream
from whyzero.scenarios.distributions import Distribution, uniform
from whyzero.solvers import Penalty, Quadratic

DRAWS_AT_ONCE = 27_000  # a block and a few to spare, so that one round usually fills it
MIN_ACCEPTANCE = 0.005


class Centre(NamedTuple):
    """The distributions of w0 and h0, which are drawn apart."""

    w: Distribution
    h: Distribution

    @property
    def has_density(self) -> bool:
        return not (self.w.is_constant or self.h.is_constant)


def square(half_width: float) -> Centre:
    return Centre(uniform(-half_width, half_width), uniform(-half_width, half_width))


@dataclass(frozen=True)
class Scenario:
    name: str
    a: Distribution
    b: Distribution
    c: Distribution
    centre: Centre
    swap: float

    def draw(self, rng: np.random.Generator) -> Floats:
        """Rows a, b, c, w0 and h0, before any draw is rejected."""
        rows = np.empty((5, DRAWS_AT_ONCE))
        for row, values in zip(rows, (self.a, self.b, self.c, *self.centre), strict=True):
            values.fill(rng, row)
        if self.swap:
            rows[:2] = np.where(rng.random(DRAWS_AT_ONCE) < self.swap, rows[1::-1], rows[:2])
        return rows


def is_definite(rows: Floats) -> Flags:
    a, b, c = rows[:3]
    return np.asarray((a > 0) & (4 * a * b > c * c))


def hessians(rows: Floats) -> Floats:
    entries = np.empty((rows.shape[1], 2, 2))
    entries[:, 0, 0], entries[:, 1, 1] = 2 * rows[0], 2 * rows[1]
    entries[:, 0, 1] = entries[:, 1, 0] = rows[2]
    return entries


def as_losses(rows: Floats) -> Quadratic:
    return Quadratic(hessians(rows), np.column_stack([*rows[3:]]))


def _is_outside(rows: Floats, penalty: Penalty, budget: float | None) -> Flags:
    return np.full(rows.shape[1], True) if budget is None else penalty.size(rows[3:].T) > budget


def acceptance(scenario: Scenario, penalty: Penalty, budget: float) -> tuple[float, float]:
    """The shares of a pilot sample that have a minimum, and that are accepted."""
    rows = _pilot(scenario)
    definite = is_definite(rows)
    return float(definite.mean()), float((definite & _is_outside(rows, penalty, budget)).mean())


@lru_cache(maxsize=1)
def _pilot(scenario: Scenario) -> Floats:
    return scenario.draw(stream(0, "pilot"))


class Accepted(NamedTuple):
    """One penalty's trials of a block."""

    penalty: Penalty
    rows: Floats
    rejected: Ints  # how many draws were saddles, and how many lay inside the ball


@dataclass(frozen=True)
class PlaneSource:
    """Each penalty takes the first draws outside its own ball, so nearly all are shared.

    With a budget of None there is no ball, and no centre is rejected.
    """

    seed: int
    scenario: Scenario
    penalties: tuple[Penalty, ...]
    budget: float | None
    dimension: ClassVar[int] = 2
    bytes_per_trial: ClassVar[int] = 40

    def draw(self, block: int, count: int) -> tuple[Floats, Flags, Ints]:
        """The rows that any penalty takes, which those are for each, and what each rejected."""
        assert count <= block_trials(self.bytes_per_trial)
        rng = stream(self.seed, f"plane {self.scenario.name}", block)
        wanted = np.full(len(self.penalties), count)
        rejected, parts, masks = np.zeros((len(wanted), 2), np.int64), [], []
        while wanted.any():
            rows = self.scenario.draw(rng)
            definite, taken = is_definite(rows), np.zeros((len(wanted), DRAWS_AT_ONCE), np.bool_)
            for i in np.flatnonzero(wanted):
                taken[i] = definite & _is_outside(rows, self.penalties[i], self.budget)
                kept = np.flatnonzero(taken[i])[: wanted[i]]
                wanted[i] -= len(kept)
                used = DRAWS_AT_ONCE if wanted[i] else kept[-1] + 1
                taken[i, used:] = False
                saddles = used - np.count_nonzero(definite[:used])
                rejected[i] += saddles, used - saddles - len(kept)
            needed = np.flatnonzero(taken.any(axis=0))
            parts.append(_columns(rows, needed))
            masks.append(_columns(taken, needed))
        return parts[0] if len(parts) == 1 else np.hstack(parts), np.hstack(masks), rejected

    def split(self, drawn: Arrays) -> Iterator[Accepted]:
        rows, masks, rejected = drawn
        for penalty, mask, counts in zip(self.penalties, masks, rejected, strict=True):
            yield Accepted(penalty, _columns(rows, np.flatnonzero(mask)), counts)


def _columns(table: NDArray[Any], places: Ints) -> NDArray[Any]:
    """table[:, places], which NumPy does several times faster a row at a time."""
    chosen = np.empty((len(table), len(places)), table.dtype)
    for row, out in zip(table, chosen, strict=True):
        row.take(places, out=out, mode="clip")
    return chosen
