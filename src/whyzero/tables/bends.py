"""Signal that a column's reading misses: an effect that bends, or one of an excluded counter."""

from collections.abc import Callable, Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.tables.design import Design
from whyzero.tables.evidence import chance_of, explained

MOST_VALUES = 31
MOST_CHANCE, LEAST_SHARE = 1e-4, 0.05  # The share is of what the model leaves unexplained.
MOST_ROWS = 20_000


def bent_columns(
    design: Design, left_over: Floats, as_fitted: Callable[[Floats], Floats]
) -> Iterator[str]:
    """`as_fitted` takes columns of `design` to the rows that `left_over` belongs to."""
    sample = slice(None, None, -(-len(left_over) // MOST_ROWS))
    times = {line.column for line in design.timelines}
    firsts = np.unique(design.groups, return_index=True)[1]
    has_groups, first_of_group = len(firsts) < len(design.groups), firsts[design.groups]
    for column in (column for column in design.columns if column.kind == "number" and column.terms):
        cells = design.matrix[:, column.terms[column.name]]
        if column.name in times or cells[0] % 1 > 0 or np.nan_to_num(cells % 1).any():
            continue
        if has_groups and np.array_equal(cells, cells[first_of_group], equal_nan=True):
            continue  # Its values would only stand for the groups.
        values = np.unique(cells[~np.isnan(cells)])
        if not 3 <= len(values) <= MOST_VALUES:
            continue
        terms = as_fitted(np.column_stack([cells, cells[:, None] == values]))[sample]
        known = ~np.isnan(terms[:, 0])
        straight, _ = explained(terms[known, :1], left_over[sample][known])
        bent, rank = explained(terms[known], left_over[sample][known])
        gain = (bent - straight) / (1 - straight) if straight < 1 else 0.0
        if gain >= LEAST_SHARE and chance_of(gain, rank - 1, known.sum() - 1) < MOST_CHANCE:
            yield column.name


def telling_counters(design: Design, left_over: Floats) -> Iterator[str]:
    """Those that are taken to number the rows, and yet predict the target."""
    for name, values in design.counters.items():
        share, rank = explained(values[:, None], left_over)
        if share >= LEAST_SHARE and chance_of(share, rank, len(values)) < MOST_CHANCE:
            yield name
