"""A loss's quadratic model on sparse columns, held as what it says of each row.

After η has changed by δ, the model's gradient in a row's predictor k is

    gₖ + (cₖ + uₖ²)δₖ − uₖ Σ uₘδₘ,

with the gradient g, the curvature c and the coupling u. To read one coefficient's gradient from
that, or to move it, takes only the entries of its own column.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel_part, vector_part

Indices = NDArray[np.uint32]  # Numba tests a signed index for being negative.


class Entries(NamedTuple):
    """By coefficient: its predictor, and the span of its column's entries."""

    output: Indices
    start: Indices
    end: Indices
    # By entry.
    row: Indices
    value: Floats


class Curvature(NamedTuple):
    """With a row for each predictor."""

    own: Floats  # c + u²
    coupling: Floats  # u


class Slopes(NamedTuple):
    own: Floats  # gₖ + (cₖ + uₖ²)δₖ
    shared: Floats  # Σ uₘδₘ


@vector_part
def gradient_of(j: int, entries: Entries, curvature: Curvature, slopes: Slopes) -> float:
    total, own = 0.0, slopes.own[entries.output[j]]
    for e in range(entries.start[j], entries.end[j]):
        total += entries.value[e] * own[entries.row[e]]
    if len(slopes.own) > 1:
        coupling = curvature.coupling[entries.output[j]]
        for e in range(entries.start[j], entries.end[j]):
            total -= entries.value[e] * coupling[entries.row[e]] * slopes.shared[entries.row[e]]
    return total


@kernel_part
def move(j: int, step: float, entries: Entries, curvature: Curvature, slopes: Slopes) -> None:
    own, weights = slopes.own[entries.output[j]], curvature.own[entries.output[j]]
    for e in range(entries.start[j], entries.end[j]):
        own[entries.row[e]] += step * entries.value[e] * weights[entries.row[e]]
    if len(slopes.own) > 1:
        coupling = curvature.coupling[entries.output[j]]
        for e in range(entries.start[j], entries.end[j]):
            slopes.shared[entries.row[e]] += step * entries.value[e] * coupling[entries.row[e]]


@kernel_part
def clear(slopes: Slopes) -> None:
    for own in slopes.own:
        for i in range(len(own)):
            own[i] = 0.0
    for i in range(len(slopes.shared)):
        slopes.shared[i] = 0.0
