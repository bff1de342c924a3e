"""Whether a feature, or a column of weights, really says how many cases each row stands for."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from whyzero.arrays import Floats
from whyzero.tables.encoding.terms import Column
from whyzero.tables.notes import Note, note

NAME = re.compile(r"n|f|counts?|freq(uenc(y|ies))?|cases|anzahl|频数|人数|例数", re.IGNORECASE)


def _without_regroupings(others: Floats, target: Floats) -> Floats:
    """A term that only regroups the target's values would keep the features from recurring."""
    _, firsts, codes, sizes = np.unique(
        target, return_index=True, return_inverse=True, return_counts=True
    )
    if sizes.min() < 2:  # A value that is seen once seems to settle every term.
        return others
    alike = firsts[codes]
    return others[:, [not np.array_equal(term, term[alike], equal_nan=True) for term in others.T]]


def _are_frequencies(values: Floats, others: Floats, target: Floats) -> bool:
    """In a table of those, the features recur with other targets, and no whole row does."""
    if (values < 0).any() or (values % 1).any():
        return False
    others = _without_regroupings(others, target)
    kinds = np.unique([hash(row.tobytes()) for row in others], return_inverse=True)[1]
    are_distinct = len(np.unique(np.column_stack([kinds, target]), axis=0)) == len(target)
    return bool(are_distinct and 3 * (kinds.max() + 1) <= 2 * len(target))


def on_likely_counts(
    columns: list[Column], matrix: Floats, target: Floats, weights: Mapping[str, Floats]
) -> Iterator[Note]:
    """`weights` has the column of those, if there is one."""
    for name, values in weights.items():
        if _are_frequencies(values, matrix, target):
            yield note("could_be_counts", column=name)
    for column in (each for each in columns if each.kind == "number" and len(each.terms) == 1):
        [place] = column.terms.values()
        if NAME.fullmatch(column.name) and _are_frequencies(
            matrix[:, place], np.delete(matrix, place, axis=1), target
        ):
            yield note("could_be_counts", column=column.name)
