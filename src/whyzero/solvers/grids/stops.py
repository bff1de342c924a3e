"""The alphas at which a path stops, and how exact it must be at each."""

import math
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from whyzero.arrays import Floats

LONGEST_STEP = 0.6  # the least ratio of one alpha to the last; more are put in between
IN_PASSING = 0.05  # the looseness of those


class Stops(NamedTuple):
    ratio: float  # ρ
    alphas: Floats  # falling
    # The KKT violation that is let pass, as a share of the mean size of the penalty's gradient.
    # Where it is 0, the optimum is certified.
    looseness: Floats

    def only(self, places: slice) -> "Stops":
        return Stops(self.ratio, self.alphas[places], self.looseness[places])


class Steps(Protocol):
    def advance(self, stops: Stops, found: Floats, first: int) -> int:
        """Fill some rows of `found` from `first` on, and return the next that is not filled.

        If that is not all of them, these steps are spent.
        """


def stops_of(ratio: float, top: float, wanted: Floats, looseness: float) -> Stops:
    """The wanted alphas under the top, with no long step from one to the next."""
    ends = [top, *np.unique(wanted[(wanted > 0) & (wanted < top)])[::-1].tolist()]
    alphas, loosenesses = [top], [0.0]
    for high, low in pairwise(ends):
        if low < LONGEST_STEP * high:
            count = math.ceil(math.log(low / high) / math.log(LONGEST_STEP))
            alphas += np.geomspace(high, low, count + 1)[1:-1].tolist()
            loosenesses += [IN_PASSING] * (count - 1)
        alphas.append(low)
        loosenesses.append(looseness)
    return Stops(float(ratio), np.array(alphas), np.array(loosenesses))
