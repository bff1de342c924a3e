"""The optimum of a sparse quadratic model under a penalty.

Coordinate descent quickly finds which coefficients are not zero, but then converges slowly. So it
takes turns with conjugate gradients on those coefficients, whose signs are held (as in Moré and
Toraldo, 1991). Each turn lowers the objective.
"""

import math
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import add_scaled, dot
from whyzero.solvers.sparse.model import (
    Curvature,
    Entries,
    Indices,
    Slopes,
    clear,
    gradient_of,
    move,
)

FAILED = -1
FIRST_SWEEPS = 3  # before any conjugate gradients
FALL = 0.02  # of the violations' length, after which the signs are looked at again
MAX_CROSSED = 0.01  # the share of the support that may have changed its sign before that
MAX_HALVINGS = 20
FLAT = 1e-10  # a curvature along a direction, beside that of its coefficients alone


class Terms(NamedTuple):
    """By coefficient."""

    coef: Floats
    kink: Floats
    ridge: Floats
    diagonal: Floats  # of H, with the ridge
    slack: Floats  # the KKT violation that is let pass


class _Support(NamedTuple):
    """By place among the non-zero coefficients."""

    terms: Indices
    violation: Floats
    residual: Floats
    step: Floats
    direction: Floats
    product: Floats


class _Model(NamedTuple):
    entries: Entries
    curvature: Curvature
    slopes: Slopes
    trial: Slopes  # of a change alone


@kernel_part
def violation_of(j: int, gradient: float, terms: Terms) -> float:
    """With the sign of the step that would mend it."""
    if terms.coef[j] == 0:
        return math.copysign(max(abs(gradient) - terms.kink[j], 0.0), -gradient)
    coef: float = terms.coef[j]
    return float(-gradient - math.copysign(terms.kink[j], coef) - terms.ridge[j] * coef)


@kernel_part
def _sweep(model: _Model, terms: Terms, which: Indices) -> int:
    """Returns how many were not within their slack."""
    moved = 0
    for j in which:
        gradient = gradient_of(j, model.entries, model.curvature, model.slopes)
        if abs(violation_of(j, gradient, terms)) > terms.slack[j]:
            pull = (terms.diagonal[j] - terms.ridge[j]) * terms.coef[j] - gradient
            coef = math.copysign(max(abs(pull) - terms.kink[j], 0.0), pull) / terms.diagonal[j]
            move(j, coef - terms.coef[j], model.entries, model.curvature, model.slopes)
            terms.coef[j], moved = coef + 0.0, moved + 1
    return moved


@kernel_part
def _times_hessian(
    model: _Model, terms: Terms, which: Indices, vector: Floats, out: Floats
) -> None:
    clear(model.trial)
    for i, j in enumerate(which):
        move(j, vector[i], model.entries, model.curvature, model.trial)
    for i, j in enumerate(which):
        out[i] = gradient_of(j, model.entries, model.curvature, model.trial)
        out[i] += terms.ridge[j] * vector[i]


@kernel_part
def _has_crossed(j: int, step: float, terms: Terms) -> bool:
    return bool(terms.kink[j] > 0 and terms.coef[j] * (terms.coef[j] + step) < 0)


@kernel_part
def _conjugate_gradients(model: _Model, terms: Terms, which: Indices, work: _Support) -> int:
    """Write `work.step`, and return the number of passes. H's diagonal is the preconditioner."""
    count, size = len(which), 0.0
    for i, j in enumerate(which):
        gradient = gradient_of(j, model.entries, model.curvature, model.slopes)
        work.violation[i] = work.residual[i] = violation_of(j, gradient, terms)
        work.step[i], work.direction[i] = 0.0, work.residual[i] / terms.diagonal[j]
        size += work.residual[i] * work.direction[i]
    enough, passes = FALL**2 * size, 0
    while size > enough and passes < count:
        _times_hessian(model, terms, which, work.direction, work.product)
        curvature = dot(work.direction, work.product, count)
        length, before = size / max(curvature, FLAT * size), size
        add_scaled(work.step, length, work.direction, count)
        add_scaled(work.residual, -length, work.product, count)
        size, crossed, violated, passes = 0.0, 0, 0, passes + 1
        for i, j in enumerate(which):
            work.product[i] = work.residual[i] / terms.diagonal[j]
            size += work.residual[i] * work.product[i]
            crossed += _has_crossed(j, work.step[i], terms)
            violated += 2 * abs(work.residual[i]) > terms.slack[j]
        if not violated or crossed > MAX_CROSSED * count:
            break
        for i in range(count):
            work.direction[i] = work.product[i] + size / before * work.direction[i]
    return passes


@kernel_part
def _take_step(model: _Model, terms: Terms, which: Indices, work: _Support) -> int:
    """A coefficient stops at zero. If that spoils the step, it is halved. Returns the passes."""
    count, taken = len(which), work.direction
    for halvings in range(MAX_HALVINGS):
        for i, j in enumerate(which):
            step = work.step[i] * 0.5**halvings
            taken[i] = -terms.coef[j] if _has_crossed(j, step, terms) else step
        _times_hessian(model, terms, which, taken, work.product)
        if dot(taken, work.product, count) < 2 * dot(taken, work.violation, count):
            for i, j in enumerate(which):
                move(j, taken[i], model.entries, model.curvature, model.slopes)
                terms.coef[j] += taken[i]
            break
    return halvings + 1


@kernel_part
def _list_support(terms: Terms, out: Indices) -> int:
    count = 0
    for j in range(len(terms.coef)):
        if terms.coef[j] != 0:
            out[count], count = j, count + 1
    return count


@kernel
def _minimise(model: _Model, terms: Terms, every: Indices, work: _Support, most: int) -> int:
    passes = 0
    while _sweep(model, terms, every):
        if passes > most:
            return FAILED
        for _ in range(FIRST_SWEEPS if passes == 0 else 1):
            moved = _sweep(model, terms, work.terms[: _list_support(terms, work.terms)])
        passes += 2
        if moved:
            support = work.terms[: _list_support(terms, work.terms)]
            passes += _conjugate_gradients(model, terms, support, work)
            passes += _take_step(model, terms, support, work)
    return passes


def minimise(
    entries: Entries, curvature: Curvature, gradients: Floats, terms: Terms, most: int
) -> int:
    """It changes `terms.coef`, and uses up `gradients`. Returns its passes, or FAILED."""
    shared, size = np.zeros((2, gradients.shape[1] * (len(gradients) > 1))), len(terms.coef)
    slopes, trial = Slopes(gradients, shared[0]), Slopes(np.empty_like(gradients), shared[1])
    work = _Support(np.empty(size, np.uint32), *np.empty((5, size)))
    every = np.arange(size, dtype=np.uint32)
    return _minimise(_Model(entries, curvature, slopes, trial), terms, every, work, most)
