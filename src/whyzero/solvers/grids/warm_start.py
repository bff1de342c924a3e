"""A guess at the next alpha's optimum: Lagrange's polynomial in log α, through the last few.

The weights have a corner wherever one enters or leaves, which no polynomial follows. A long table
has a better way. With b = Hw − ∇J, the optimum is that of the quadratic wᵀHw/2 − bᵀw, which is
cheap beside a look at the rows. And b changes smoothly, since H accounts for the corners.
"""

from whyzero.arrays import Floats
from whyzero.solvers.grids.support import Support
from whyzero.solvers.kernels.compiling import kernel_part
from whyzero.solvers.kernels.products import add_scaled, combine_rows

MAX_POINTS, LINEAR_TERMS = 4, 3


@kernel_part
def _uncrowded(log_alphas: Floats, n: int, points: int) -> int:
    """Two points that lie close together would throw the polynomial far off."""
    ahead = log_alphas[n - 1] - log_alphas[n]
    for back in range(1, points):
        if log_alphas[n - back - 1] - log_alphas[n - back] <= ahead / 4:
            return back
    return points


@kernel_part
def _share(log_alphas: Floats, own: int, first: int, n: int) -> float:
    share = 1.0
    for other in range(first, n):
        if other != own:
            share *= (log_alphas[n] - log_alphas[other]) / (log_alphas[own] - log_alphas[other])
    return share


@kernel_part
def extrapolate(
    held: Support, count: int, log_alphas: Floats, found: Floats, n: int, points: int
) -> None:
    """Write the guess for row n of `found` into `held.weights`. No sign may change."""
    first = n - _uncrowded(log_alphas, n, points)
    for i in range(count):
        held.weights[i] = 0.0
    for own in range(first, n):
        share = _share(log_alphas, own, first, n)
        for i in range(count):
            held.weights[i] += share * found[own, held.active[i]]
    for i in range(count):
        if held.signs[i] * held.weights[i] < 0:
            held.weights[i] = 0.0


@kernel_part
def record_linear_term(
    hessian: Floats, held: Support, count: int, neg_gradient: Floats, terms: Floats, n: int
) -> None:
    """b, for row n. `terms` holds the last few."""
    combine_rows(hessian, held.active, held.weights, count, terms[n % LINEAR_TERMS])
    add_scaled(terms[n % LINEAR_TERMS], 1.0, neg_gradient, len(neg_gradient))


@kernel_part
def extrapolate_linear_term(
    terms: Floats, log_alphas: Floats, n: int, known: int, out: Floats
) -> None:
    first = n - _uncrowded(log_alphas, n, min(known, LINEAR_TERMS))
    for j in range(len(out)):
        out[j] = 0.0
    for own in range(first, n):
        add_scaled(out, _share(log_alphas, own, first, n), terms[own % LINEAR_TERMS], len(out))


@kernel_part
def points_to_use(before: int, support_changed: bool, is_quadratic: bool) -> int:
    """The path has a corner where its support changes, so older points then mislead."""
    if support_changed:
        return 2 if is_quadratic else 3
    return min(before + 1, MAX_POINTS)
