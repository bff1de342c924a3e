"""A study's trials, and how they are cut into shards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from whyzero.arrays import Arrays
from whyzero.pipeline.seeding import block_trials
from whyzero.pipeline.tally import Tally

MEGABYTE = 1_000_000


class Source(Protocol):
    """Of random losses. It is a frozen dataclass, whose repr identifies what it draws."""

    @property
    def dimension(self) -> int: ...

    @property
    def bytes_per_trial(self) -> int: ...

    def draw(self, block: int, count: int) -> Arrays:
        """The first `count` trials of a block."""


S = TypeVar("S", bound=Source, covariant=True)
Measured = TypeVar("Measured", bound=Source, contravariant=True)


class Measure(Protocol[Measured]):
    """Solves what a source drew, and counts. It is a frozen dataclass too."""

    def __call__(self, source: Measured, drawn: Arrays) -> Tally: ...


@dataclass(frozen=True)
class Case(Generic[S]):
    """Trials from one source, all measured in one way."""

    source: S
    measure: Measure[S]
    trials: int
    first_block: int = 0
    work_mb: float = 0  # for a slow measure: the samples that would take as long as one trial

    @property
    def key(self) -> str:
        return repr((self.source, self.measure))

    @property
    def megabytes(self) -> float:
        return self.trials * self.source.bytes_per_trial / MEGABYTE

    @property
    def load(self) -> float:
        """What it counts for in a shard, in megabytes."""
        return self.megabytes + self.trials * self.work_mb

    def blocks(self) -> Iterator[tuple[int, int]]:
        """Each block's number and its count of trials."""
        size = block_trials(self.source.bytes_per_trial)
        for offset, start in enumerate(range(0, self.trials, size)):
            yield self.first_block + offset, min(size, self.trials - start)

    def shard_trials(self, shard_mb: float) -> int:
        """The trials in a full shard: whole blocks, and at least one."""
        size = block_trials(self.source.bytes_per_trial)
        trial = self.source.bytes_per_trial + self.work_mb * MEGABYTE
        return size * max(1, int(shard_mb * MEGABYTE // (size * trial)))


# Cases by the name of what they belong to, which starts with the study's. No two share a shard.
Plan = dict[str, list[Case[S]]]
Shard = tuple[Case[Source], ...]
Totals = list[tuple[Case[S], Tally]]


def cases_of(plan: Plan[S]) -> list[Case[S]]:
    return [case for cases in plan.values() for case in cases]


def cut(cases: Iterable[Case[Source]], shard_mb: float) -> list[Shard]:
    """A full shard holds one case, so that more trials reuse it. The remainders share shards."""
    full: list[Shard] = []
    shared: list[Shard] = []
    for case in cases:
        size, block = case.shard_trials(shard_mb), block_trials(case.source.bytes_per_trial)
        for start in range(0, case.trials, size):
            part = replace(case, trials=min(size, case.trials - start), first_block=start // block)
            if part.trials == size:
                full.append((part,))
            elif shared and sum(other.load for other in (*shared[-1], part)) <= shard_mb:
                shared[-1] += (part,)
            else:
                shared.append((part,))
    return full + shared
