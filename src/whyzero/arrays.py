"""Names for the types that every layer shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Arrays = Sequence[NDArray[Any]]

EPSILON = float(np.finfo(np.float64).eps)
