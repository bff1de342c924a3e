"""Random losses in any dimension, with centres uniform on a cube."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.seeding import block_trials, stream
from whyzero.solvers import COMPARED, Penalty

HALF_WIDTH = 10.0
LARGEST_CURVATURE = 10.0
WEAK_CURVATURE = 0.1


def _isotropic(rng: np.random.Generator, count: int, source: "FamilySource") -> Floats:
    return np.ones((count, source.dimension))


def _equal_importance(rng: np.random.Generator, count: int, source: "FamilySource") -> Floats:
    return LARGEST_CURVATURE * (1 - rng.random((count, source.dimension)))


def _weak_feature(rng: np.random.Generator, count: int, source: "FamilySource") -> Floats:
    curvatures = _equal_importance(rng, count, source)
    curvatures[:, : source.dimension // 2] = WEAK_CURVATURE
    return rng.permuted(curvatures, axis=1)


@lru_cache(maxsize=1)
def _scratch(*shape: int) -> Floats:
    """For every block of a case. Fresh memory for each would take a fifth of the time."""
    return np.empty(shape)


def _correlated(rng: np.random.Generator, count: int, source: "FamilySource") -> Floats:
    features = rng.standard_normal(out=_scratch(count, 2 * source.dimension, source.dimension))
    hessians: Floats = features.transpose(0, 2, 1) @ features
    hessians /= 2 * source.dimension
    return hessians


def _chain(rng: np.random.Generator, count: int, source: "FamilySource") -> Floats:
    places = np.arange(source.dimension)
    powers: Floats = np.float64(source.correlation) ** places
    powers[np.abs(powers) < 1e-100] = 0  # Products of smaller ones are subnormal, and very slow.
    return np.tile(powers[np.abs(places[:, None] - places)], (count, 1, 1))


@dataclass(frozen=True)
class Family:
    draw: Callable[[np.random.Generator, int, "FamilySource"], Floats]  # diagonals, or matrices
    diagonal: bool
    curvatures_differ: bool  # within one loss

    @property
    def largest_dimension(self) -> int:
        return 100_000 if self.diagonal else 3000


FAMILIES = {
    "isotropic": Family(_isotropic, diagonal=True, curvatures_differ=False),
    "equal-importance": Family(_equal_importance, diagonal=True, curvatures_differ=True),
    "weak-feature": Family(_weak_feature, diagonal=True, curvatures_differ=True),
    "correlated": Family(_correlated, diagonal=False, curvatures_differ=True),
    "chain": Family(_chain, diagonal=False, curvatures_differ=False),
}


def draw_centres(rng: np.random.Generator, count: int, size: int) -> Floats:
    return rng.uniform(-HALF_WIDTH, HALF_WIDTH, (count, size))


def outside_ball(
    rng: np.random.Generator, centres: Floats, penalty: Penalty, budget: float
) -> Floats:
    """The centres, with each one that lies in the ball drawn again until it does not."""
    centres, inside = centres.copy(), np.arange(len(centres))
    while len(inside := inside[penalty.size(centres[inside]) <= budget]):
        centres[inside] = draw_centres(rng, len(inside), centres.shape[1])
    return centres


@dataclass(frozen=True)
class FamilySource:
    seed: int
    family: str
    dimension: int
    fixed_budget: float
    correlation: float | None = None  # of neighbours in a chain

    @property
    def bytes_per_trial(self) -> int:
        return 8 * self.dimension * (3 + (1 if FAMILIES[self.family].diagonal else self.dimension))

    def acceptance(self) -> float:
        """The share of a pilot sample of centres outside the L2 ball, the larger of the two."""
        centres = draw_centres(stream(0, "pilot"), 100 + 50_000 // self.dimension, self.dimension)
        return float(np.mean(np.linalg.norm(centres, axis=1) > self.fixed_budget))

    def draw(self, block: int, count: int) -> tuple[Floats, ...]:
        """Hessians, centres, and any that had to be moved outside each penalty's fixed ball."""
        rng = stream(self.seed, f"dimensions {self.family} {self.dimension}", block)
        whole = block_trials(self.bytes_per_trial)
        hessians = FAMILIES[self.family].draw(rng, whole, self)
        centres = draw_centres(rng, whole, self.dimension)
        outside = [outside_ball(rng, centres, penalty, self.fixed_budget) for penalty in COMPARED]
        moved = [
            each[: 0 if np.array_equal(each[:count], centres[:count]) else count]
            for each in outside
        ]
        return hessians[:count], centres[:count], *moved
