"""Do the same work on many splits, in threads where that pays."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple, TypeVar

from whyzero.models.sample import Sample

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
MAX_COPIED_BYTES, MIN_THREADED_CELLS = 500_000_000, 50_000


class Workers(NamedTuple):
    cores: int = 1
    on_each: Callable[[], object] = lambda: None  # called as each split is done

    def each(
        self, work: Callable[[Task], Outcome], splits: Iterable[Task], of: Sample
    ) -> list[Outcome]:
        """A fit copies its rows, unless it has their moments. A small table gains nothing."""
        X, waiting, done = of.problem.X, iter(splits), []
        room = self.cores if of.extension else MAX_COPIED_BYTES // (16 * X.size or 1)
        threads = min(self.cores, room) if X.size >= MIN_THREADED_CELLS else 1
        with ThreadPoolExecutor(max(threads, 1)) as pool:
            while batch := [*islice(waiting, 25)]:  # The rows of all splits would fill the memory.
                for result in (pool.map if threads > 1 else map)(work, batch):
                    done.append(result)
                    self.on_each()
        return done


ALONE = Workers()
