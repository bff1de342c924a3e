"""What is judged as one: a feature, with all its terms."""

from typing import NamedTuple


class Feature(NamedTuple):
    name: str
    terms: list[int]  # their columns in X
    empty_term: int | None = None  # the last of them, if it marks where a number is empty


def one_for_each_column(count: int) -> list[Feature]:
    return [Feature(f"x{term}", [term]) for term in range(count)]
