"""The optimality conditions on an Lp ball in the plane, from the loss and the answer alone.

The answer must be on the boundary, and downhill must point along the outward normal, or into the
cone of normals at a corner. For p ≥ 1 that proves the optimum. For 0 < p < 1 it proves only a
stationary point, so the answer must also be no worse than any of the four tips.
"""

import math

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.lp.eighths import TINY, Plane, downhill, mirrored, placed
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.work import Work


@kernel_part
def _terms(loss: Plane, major: float, minor: float) -> tuple[float, float]:
    first, second = abs(loss.x) + major, abs(loss.y) + minor
    return loss.a * first + abs(loss.c) * second, abs(loss.c) * first + loss.b * second + TINY


@kernel_part
def _on_a_curve(loss: Plane, p: float, major: float, minor: float, budget: float) -> float:
    (along, across), (along_terms, across_terms) = (
        downhill(loss, major, minor),
        _terms(loss, major, minor),
    )
    log_ratio = math.log(minor) - math.log(major)
    t = math.exp(abs(p - 1) * log_ratio)
    if p > 1:  # The rounding of the weights is raised to the power too.
        slack = 4 * EPSILON * p * (1 + abs(math.log(major)) + min(-log_ratio, 1e3)) * t * abs(along)
        turn, terms = across - t * along, across_terms + t * along_terms
    else:
        slack, turn, terms = 0.0, along - t * across, along_terms + t * across_terms
    underflows = minor == TINY
    if p < 1 and minor == 0:
        turn, across = 0.0, 0.0  # At a tip, every outward direction is a normal.
    elif underflows:  # The true t is anything under this one.
        turn = max(turn, 0.0)
    inwards = max(-along / along_terms, -across / across_terms)
    least = math.log(major / budget)
    most = least + math.log1p(math.exp(p * log_ratio)) / p
    miss = max(-most, least if underflows else most)
    return max((abs(turn) - slack) / terms, inwards, miss, 0.0)


@kernel_part
def _on_the_square(loss: Plane, major: float, minor: float, budget: float) -> float:
    along, across = downhill(loss, major, minor)
    along_terms, across_terms = _terms(loss, major, minor)
    turn = -across if minor == major else abs(across)
    return max(turn / across_terms, -along / along_terms, abs(major / budget - 1), 0.0)


@kernel_part
def _on_the_cross(loss: Plane, major: float, minor: float) -> float:
    rival = (loss.c * loss.x + loss.b * loss.y) / math.sqrt(loss.b)
    lead = abs(rival) / (major * math.sqrt(loss.a)) - 1
    slope = abs(downhill(loss, major, 0.0)[0]) / _terms(loss, major, 0.0)[0]
    return max(slope, lead) if minor == 0 else math.inf


@kernel_part
def _above_the_tips(loss: Plane, major: float, minor: float, budget: float) -> float:
    worst = 0.0
    for eighth in range(0, 8, 2):
        w, h = placed(budget, 0.0, eighth)
        along, across = downhill(loss, (major + w) / 2, (minor + h) / 2)
        along_terms, across_terms = _terms(loss, major + abs(w), minor + abs(h))
        fall = along * (w - major) + across * (h - minor)
        scale = along_terms * (abs(w) + major) + across_terms * (abs(h) + minor)
        worst = max(worst, fall / scale)
    return worst


@kernel
def check_in_the_plane(
    hessians: Floats, centres: Floats, p: float, work: Work, residuals: Floats
) -> None:
    """Also writes the budget's multiplier as alpha."""
    for n in range(len(centres)):
        if not work.pending[n]:
            continue
        w, h, budget = work.weights[n, 0], work.weights[n, 1], work.budget[n]
        quadrant = (2 if w < 0 else 3) if h < 0 else (1 if w < 0 else 0)
        eighth = 2 * quadrant + ((abs(h) > abs(w)) != (quadrant % 2 == 1))
        given = Plane(
            hessians[n, 0, 0], hessians[n, 1, 1], hessians[n, 0, 1], centres[n, 0], centres[n, 1]
        )
        loss, major, minor = mirrored(given, eighth), max(abs(w), abs(h)), min(abs(w), abs(h))
        along, across = downhill(loss, major, minor)
        spent = max(along * major + across * minor, 0.0)
        if p == 0:
            residual, alpha = _on_the_cross(loss, major, minor), math.nan
        elif p == math.inf:
            residual, alpha = _on_the_square(loss, major, minor, budget), spent / budget
        else:
            residual = _on_a_curve(loss, p, major, minor, budget)
            alpha = max(spent / (p * budget**p), TINY)
        if 0 < p < 1:
            residual = max(residual, _above_the_tips(loss, major, minor, budget))
        residual = residual if math.isfinite(w + h + residual) else math.inf
        residuals[n], work.alpha[n], work.pending[n] = residual, alpha, residual > TOLERANCE
