"""One value for each of the two penalties that the report compares."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from whyzero.solvers import L1, L2

T = TypeVar("T")


class Pair(NamedTuple, Generic[T]):
    l1: T
    l2: T


def by_penalty(value: Callable[[str], T]) -> Pair[T]:
    """From a function of the penalty's name."""
    return Pair(value(L1.name), value(L2.name))
