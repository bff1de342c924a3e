"""The optimality (KKT) conditions, evaluated from the loss and never from a solver's state.

For the penalty α(ρ‖w‖₁ + (1 − ρ)‖w‖₂²/2), which is L1 at ρ = 1 and L2 at ρ = 0, and with
g = Hw − Hw*, a point w is optimal exactly when

    gⱼ = −αρ·sign(wⱼ) − α(1 − ρ)wⱼ  where wⱼ ≠ 0,   and   |gⱼ| ≤ αρ  where wⱼ = 0.

It solves the constrained problem when it is also within the budget, and on its edge if α > 0.

No coefficient is judged on another's scale. Its violation must be small beside both

    its terms, Σₖ|Hⱼₖwₖ| and those of (Hw*)ⱼ, so that only their rounding could explain it; and
    its grip, αρ + (Hⱼⱼ + α(1 − ρ))·‖w‖∞, so that mending it would hardly move wⱼ.

Against the grip it also counts what could be hidden: the rounding of its terms, and the change in
them if a steeper coefficient's violation were mended.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import EPSILON, Floats, Ints
from whyzero.solvers.arbitrary_precision import is_affordable
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import DENSE, DIAGONAL, multiply, multiply_sizes
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

TOLERANCE = 1e-9
ROUNDING = 2 * EPSILON  # of a sum, beside the sizes of its terms
ALIKE = 30.0  # a ratio of scales within which no violation needs another to hide it


@kernel_part
def level(sum_of_sizes: float, sum_of_squares: float, ratio: float) -> float:
    """The penalty at α = 1. A part with no share is left out, since it may be infinite."""
    straight = ratio * sum_of_sizes if ratio > 0 else 0.0
    return straight + ((1 - ratio) * sum_of_squares / 2 if ratio < 1 else 0.0)


# In the plane these are pairs, which the compiler keeps in registers.
Vector = Floats | tuple[float, float]


class _Terms(NamedTuple):
    """Of one loss at one answer."""

    product: Vector  # Hw
    product_terms: Vector  # Σₖ|Hⱼₖwₖ| if `whole`, or else any lower bound of it
    whole: bool
    neg_gradient: Vector
    gradient_terms: Vector
    roots: Vector


@kernel_part
def _violation(gradient: float, weight: float, kink: float, ridge: float) -> float:
    on_support = abs(gradient + math.copysign(kink, weight) + ridge * weight)
    return abs(gradient) - kink if weight == 0 else on_support


@kernel_part
def _residual(
    given: _Terms, weights: Vector, ratio: float, alpha: float, budget: float, grips: bool
) -> float:
    """Where the terms are not whole, this is an upper bound."""
    product, product_terms, whole, neg_gradient, gradient_terms, roots = given
    size, flattest = len(weights), math.inf
    largest = sizes = squares = extent = steepest = steepest_terms = 0.0
    for j in range(size):
        weight = abs(weights[j])
        largest, sizes, squares = max(largest, weight), sizes + weight, squares + weight * weight
        extent += roots[j] * weight
        steepest_terms = gradient_terms[j] if roots[j] > steepest else steepest_terms
        steepest, flattest = max(steepest, roots[j]), min(flattest, roots[j])
    # Weights that are all next to nothing are judged on the loss's own scale.
    largest = max(largest, steepest_terms / (steepest * steepest) if steepest > 0 else 0.0)
    kink, ridge, unseen = alpha * ratio, alpha * (1 - ratio), 0.0 if whole else extent

    worst_share = worst_shift = 0.0
    if size == 2 or steepest > ALIKE * flattest:
        for j in range(size):
            violation = _violation(product[j] - neg_gradient[j], weights[j], kink, ridge)
            share, shift = (
                violation / (abs(product_terms[j]) + gradient_terms[j]),
                violation / roots[j],
            )
            worst_share = share if share > worst_share else worst_share
            worst_shift = shift if shift > worst_shift else worst_shift

    residual = nan_trap = 0.0
    for j in range(size):
        terms = abs(product_terms[j]) + gradient_terms[j]
        most_terms = terms + roots[j] * unseen
        at_worst = (
            _violation(product[j] - neg_gradient[j], weights[j], kink, ridge)
            + ROUNDING * most_terms
        )
        at_worst += min(worst_share * most_terms, worst_shift * roots[j])
        grip = kink + (roots[j] * roots[j] + ridge) * largest if grips else math.inf
        share = at_worst / min(terms, grip)
        residual = share if share > residual else residual
        nan_trap += at_worst

    excess = level(sizes, squares, ratio) / level(budget, budget * budget, ratio) - 1
    miss = 0.0 if budget == math.inf else abs(excess) if alpha > 0 else excess
    is_sound = (abs(nan_trap + miss) < math.inf) & (alpha >= 0)
    # A budget of 0 allows only the origin, and L2 needs an infinite α to say so.
    at_the_origin = 0.0 if sizes == 0 else math.inf
    return at_the_origin if budget == 0 else max(residual, miss) if is_sound else math.inf


class _Losses(NamedTuple):
    matrix: Floats
    form: int
    neg_gradient: Floats
    gradient_terms: Floats
    roots: Floats
    grips: bool


def _described(losses: Quadratic) -> _Losses:
    # In a singular regression the steep columns may leave a flat one nothing to do, so that its
    # grip means nothing. Only arbitrary precision can tell. Beyond its reach, the terms must serve.
    grips = not losses.regression or bool(losses.definite[0]) or is_affordable(losses)
    return _Losses(
        losses.matrix, losses.form, losses.neg_gradient, losses.gradient_terms, losses.roots, grips
    )


@kernel_part
def _judge(
    losses: _Losses,
    n: int,
    weights: Floats,
    product: Floats,
    ratio: float,
    alpha: float,
    budget: float,
    scratch: Floats,
) -> float:
    """Adding up the sizes of the terms is as dear as the product, and seldom needed."""
    terms, whole, residual = product, losses.form == DIAGONAL, math.inf
    for _ in range(2):
        given = _Terms(
            product, terms, whole, losses.neg_gradient[n], losses.gradient_terms[n], losses.roots[n]
        )
        residual = _residual(given, weights, ratio, alpha, budget, losses.grips)
        if whole or residual <= TOLERANCE:
            break
        terms, whole = scratch[0], True
        multiply_sizes(losses.matrix[n], losses.form, weights, terms, scratch[1])
    return residual


@kernel_part
def _check_each(
    losses: _Losses, ratio: float, work: Work, residuals: Floats, support: Ints, scratch: Floats
) -> None:
    size, values, product = losses.neg_gradient.shape[1], scratch[2], scratch[3]
    for n in range(len(residuals)):
        if not work.pending[n]:
            continue
        matrix, weights = losses.matrix[n], work.weights[n]
        alpha, budget = work.alpha[n], work.budget[n]
        count = 0
        for j in range(size):
            support[count], values[count] = j, weights[j]
            count += weights[j] != 0
        multiply(matrix, losses.form, support, values, count, product, scratch[1])
        residual = _judge(losses, n, weights, product, ratio, alpha, budget, scratch)
        residuals[n], work.pending[n] = residual, residual > TOLERANCE


@kernel
def _check(losses: _Losses, ratio: float, work: Work, residuals: Floats) -> None:
    size = losses.neg_gradient.shape[1]
    _check_each(losses, ratio, work, residuals, np.empty(size, np.int64), np.empty((4, size)))


@kernel
def _check_in_the_plane(
    hessians: Floats,
    neg_gradients: Floats,
    terms: Floats,
    roots: Floats,
    weights: Floats,
    ratio: float,
    work: Work,
    residuals: Floats,
) -> None:
    """The plane is checked billions of times. On flat arrays, the loop fills vector registers."""
    found = np.empty(len(residuals))
    for n in range(len(found)):
        a, c, b = hessians[4 * n], hessians[4 * n + 1], hessians[4 * n + 3]
        i, j = 2 * n, 2 * n + 1
        w, h = weights[i], weights[j]
        product, sizes = (
            (a * w + c * h, c * w + b * h),
            (abs(a * w) + abs(c * h), abs(c * w) + abs(b * h)),
        )
        given = _Terms(
            product,
            sizes,
            True,
            (neg_gradients[i], neg_gradients[j]),
            (terms[i], terms[j]),
            (roots[i], roots[j]),
        )
        found[n] = _residual(given, (w, h), ratio, work.alpha[n], work.budget[n], True)
    for n in range(len(found)):
        residuals[n] = found[n] if work.pending[n] else residuals[n]
        work.pending[n] &= found[n] > TOLERANCE


def check(losses: Quadratic, ratio: float, work: Work, residuals: Floats) -> None:
    """Write the residual of each pending answer, and clear `pending` for those that hold."""
    if losses.form == DENSE and losses.dimension == 2:
        arrays = (
            losses.matrix,
            losses.neg_gradient,
            losses.gradient_terms,
            losses.roots,
            work.weights,
        )
        hessians, neg_gradients, terms, roots, weights = (array.ravel() for array in arrays)
        _check_in_the_plane(hessians, neg_gradients, terms, roots, weights, ratio, work, residuals)
    else:
        _check(_described(losses), ratio, work, residuals)


@kernel
def _check_along(
    loss: _Losses, ratio: float, alphas: Floats, weights: Floats, products: Floats
) -> Floats:
    residuals, scratch = np.empty(len(alphas)), np.empty((2, max(loss.matrix.shape[1:])))
    for n in range(len(alphas)):
        residuals[n] = _judge(loss, 0, weights[n], products[n], ratio, alphas[n], math.inf, scratch)
    return residuals


def path_residuals(
    loss: Quadratic, ratio: float, alphas: Floats, weights: Floats, products: Floats | None = None
) -> Floats:
    """The residual of each row of weights, for one loss. `products` is `loss.times(weights)`."""
    products = loss.times(weights) if products is None else products
    return _check_along(_described(loss), ratio, alphas, weights, products)
