"""exp, in a form that the compiler can apply to a whole vector register. That of libm it cannot.

x = k·ln 2 + r, with a whole k and |r| ≤ ln 2 / 2. Then eʳ is its Taylor series, and 2ᵏ is put
together from its bits.
"""

import math

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import compiled_as

LOWEST, HIGHEST = -708.0, 709.0  # Beyond these, 2ᵏ is no normal float.
ROUNDER = 1.5 * 2**52  # A sum with this has no fraction, and k in its lowest bits.
LN2_HIGH, LN2_LOW = 0.693147180369123816490, 1.90821492927058770002e-10  # k·LN2_HIGH is exact.
TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


def _of_one_float(x: float) -> float:
    x = LOWEST if x < LOWEST else HIGHEST if x > HIGHEST else x  # A NaN stays one.
    rounded = np.float64(x * (1 / math.log(2)) + ROUNDER)
    k = rounded - ROUNDER
    r, series = x - k * LN2_HIGH - k * LN2_LOW, 0.0
    for coefficient in TAYLOR:
        series = series * r + coefficient
    return float(series * np.int64((rounded.view(np.int64) + 1023) << 52).view(np.float64))


@compiled_as(_of_one_float)
def exp(x: Floats) -> Floats:
    return np.asarray(np.exp(x))
