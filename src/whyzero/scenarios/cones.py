"""The probability of an L1 zero under one Hessian, from where the centre may lie.

The vertex v = ±λeᵢ is optimal when g = H(w* − v) has ±gᵢ ≥ |gⱼ|. That is two half-planes of
centres w*, whose probability is integrated along one axis.
"""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from whyzero.arrays import Floats
from whyzero.scenarios.scenario import Centre

# (p, q, r), one value for each H: the centres (x, y) with px + qy ≥ r.
HalfPlane = tuple[Floats, Floats, Floats]
ON_THE_EDGE = 1e-15  # A fixed centre may lie exactly on a cone's edge, which is part of the cone.


def gauss_rule(panels: int, order: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    spread = (np.arange(panels)[:, None] + (nodes + 1) / 2) / panels
    return spread.ravel(), np.tile(weights / 2 / panels, panels)


def interval(limits: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """The ends of the x that have p·x ≥ r for every (p, r)."""
    low, high = np.array(-np.inf), np.array(np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        for p, r in limits:
            bound = r / (p + 0.0)
            low = np.where(p >= 0, np.fmax(low, bound), low)
            high = np.where(p < 0, np.fmin(high, bound), high)
    return low, high


def _heights(centre: Centre, sides: list[HalfPlane], order: int) -> tuple[Floats, Floats]:
    """A rule in y for each region. Between the heights of its corners the integrand is smooth."""
    count = len(sides[0][0])
    if centre.h.is_constant:
        return np.full((count, 1), centre.h.first), np.ones((count, 1))
    is_linear = centre.w.kind in ("uniform", "constant") and centre.h.kind == "uniform"
    bends = centre.w.quantile([0, 1] if is_linear else [0, 0.02, 0.5, 0.98, 1])
    with np.errstate(divide="ignore", invalid="ignore"):
        corners = [(r - p * x) / q for p, q, r in sides for x in bends]
        corners += [
            (p * t - r * s) / (p * u - q * s) for (p, q, r), (s, u, t) in combinations(sides, 2)
        ]
    cuts = centre.h.cdf(np.nan_to_num(np.stack(corners, axis=1), posinf=1e150, neginf=-1e150))
    own_cuts = np.tile([0, 1] if is_linear else [0, 0.02, 0.5, 0.98, 1], (count, 1))
    cuts = np.sort(np.hstack([cuts, own_cuts]), axis=1)
    (nodes, weights), widths = gauss_rule(1, 1 if is_linear else order), np.diff(cuts)[:, :, None]
    heights = centre.h.quantile(cuts[:, :-1, None] + widths * nodes)
    return heights.reshape(count, -1), (widths * weights).reshape(count, -1)


def _probability(centre: Centre, sides: list[HalfPlane], order: int) -> Floats:
    """Of a convex region."""
    y, weights = _heights(centre, sides, order)
    low, high = interval([(p[:, None], r[:, None] - q[:, None] * y) for p, q, r in sides])
    return np.asarray((centre.w.between(low, high) * weights).sum(axis=1))


def cones(hessians: Floats, budget: float) -> Iterator[list[HalfPlane]]:
    for i, sign in product((0, 1), (1, -1)):
        normals = [sign * hessians[:, i] + side * hessians[:, 1 - i] for side in (1, -1)]
        yield [(n[:, 0], n[:, 1], n[:, i] * sign * budget) for n in normals]


def cone_edges(hessian: Floats, budget: float) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each vertex, and the two directions H⁻¹(±1, ±1) in which its cone opens."""
    for axis in (*np.eye(2), *-np.eye(2)):
        left, right = (np.linalg.solve(hessian, axis + side * axis[::-1]) for side in (1, -1))
        yield budget * axis, left, right


def share_their_cones(hessians: Floats) -> bool:
    """Whether all these losses have the same cones, as when a = b or only their size varies."""
    edges = np.linalg.solve(hessians, np.array([[1.0, 1.0], [1.0, -1.0]]))
    return bool(np.ptp(edges / np.linalg.norm(edges, axis=1, keepdims=True), axis=0).max() < 1e-6)


def margins(sides: list[HalfPlane], centre: Centre) -> list[Floats]:
    """How far a fixed centre is inside each half-plane, with rounding counted in its favour."""
    terms = [(p * centre.w.first, q * centre.h.first, -r) for p, q, r in sides]
    return [np.sum(each, axis=0) + ON_THE_EDGE * np.abs(each).sum(axis=0) for each in terms]


def zero_probability(hessians: Floats, centre: Centre, budget: float, order: int = 6) -> Floats:
    """For each H, the probability of an L1 zero, given that the centre is outside the diamond."""
    if centre.w.is_constant and centre.h.is_constant:
        inside = [np.min(margins(sides, centre), axis=0) >= 0 for sides in cones(hessians, budget)]
        return np.asarray(np.any(inside, axis=0), dtype=np.float64)
    one = np.ones(1)
    diamond = [(p * one, q * one, -budget * one) for p, q in product((1, -1), repeat=2)]
    in_cones = sum(_probability(centre, sides, order) for sides in cones(hessians, budget))
    return np.asarray(in_cones / (1 - _probability(centre, diamond, 4 * order)))


def unequal_scales_rate(ratio: float, budget: float, half_width: float) -> float:
    """For c = 0, a square of centres, and a ratio of curvatures of at most 1 − λ/R."""
    return 1 - (1 + ratio) * budget * (half_width - budget / 2) / (half_width**2 - budget**2 / 2)


def penalised_zero_probability(hessians: Floats, centre: Centre, alpha: float) -> Floats:
    """For each H, with α‖w‖₁ added and no centre rejected.

    An optimum with no zero and signs s is w* − αH⁻¹s, so its probability is a product of two tails.
    """
    no_zero = np.zeros(len(hessians))
    (a, c), (_, b) = hessians.transpose(1, 2, 0)
    for w_sign, h_sign in product((1, -1), repeat=2):
        shifts = (
            alpha * np.array([b * w_sign - c * h_sign, a * h_sign - c * w_sign]) / (a * b - c * c)
        )
        tails = [
            1 - (values.between(-np.inf, shift) if sign > 0 else values.between(shift, np.inf))
            for values, shift, sign in zip(centre, shifts, (w_sign, h_sign), strict=True)
        ]
        no_zero += tails[0] * tails[1]
    return 1 - no_zero
