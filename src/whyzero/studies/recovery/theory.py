"""The Donoho–Tanner curve, below which the smallest-L1 solution recovers a sparse vector."""

import math

from scipy.optimize import brentq, minimize_scalar


def measurements_needed(sparsity: float) -> float:
    """m/d at the transition, for k/d = sparsity."""

    def bound(tau: float) -> float:
        tail, density = (
            math.erfc(tau / math.sqrt(2)) / 2,
            math.exp(-(tau**2) / 2) / math.sqrt(2 * math.pi),
        )
        return sparsity * (1 + tau**2) + 2 * (1 - sparsity) * ((1 + tau**2) * tail - tau * density)

    return float(minimize_scalar(bound, bounds=(0, 10), options={"xatol": 1e-10}).fun)


def recoverable_share(measurement_ratio: float) -> float:
    """k/m at the transition, for m/d = measurement_ratio."""
    sparsity = brentq(
        lambda r: measurements_needed(r) - measurement_ratio, 1e-12, measurement_ratio
    )
    return float(sparsity / measurement_ratio)
