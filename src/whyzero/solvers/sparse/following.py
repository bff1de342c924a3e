"""Follow a path on sparse columns, by Newton steps whose models are solved by iteration."""

from collections.abc import Callable

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.glm.columns import by_rows
from whyzero.solvers.glm.newton import step_length
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.grids.gradients import ROUNDING, ROWS_SLACK
from whyzero.solvers.grids.stops import Steps, Stops
from whyzero.solvers.kernels.compiling import kernel
from whyzero.solvers.sparse.minimising import FAILED, Terms, minimise, violation_of
from whyzero.solvers.sparse.model import Curvature, Entries

MAX_STEPS, MAX_PASSES = 100, 20_000
MAX_DENSE_CELLS, MAX_DENSE_TERMS = 30_000_000, 3000
FORCING = 0.05  # the most that a step leaves of the violation. Near the optimum it leaves less.


@kernel
def _measure(
    entries: Entries, gradients: Floats, sizes: Floats, curvatures: Floats, terms: Terms
) -> float:
    """Write H's diagonal, and add to the slack. Returns the largest violation that is over it."""
    largest = 0.0
    for j in range(len(terms.coef)):
        own, weights = gradients[entries.output[j]], curvatures[entries.output[j]]
        gradient = size = diagonal = 0.0
        for e in range(entries.start[j], entries.end[j]):
            row, value = entries.row[e], entries.value[e]
            gradient, size = gradient + value * own[row], size + abs(value) * sizes[row]
            diagonal += value * value * weights[row]
        terms.diagonal[j] = diagonal + terms.ridge[j] + 1e-300
        terms.slack[j] += ROWS_SLACK * size + ROUNDING * diagonal
        # See `_share_slack` in grids/gradients.py.
        terms.slack[j] /= 1 if terms.coef[j] == 0 else len(gradients)
        violation = abs(violation_of(j, gradient, terms))
        largest = largest if violation <= terms.slack[j] else max(violation, largest)
    return largest


def _guess(stops: Stops, found: Floats, n: int) -> Floats:
    """On the line through the last two optima. A zero stays, and no sign may change."""
    last, alphas = found[n - 1], stops.alphas
    if n < 2 or stops.ratio == 0:
        return np.array(last)
    ahead = min((alphas[n] - alphas[n - 1]) / (alphas[n - 1] - alphas[n - 2]), 1)
    guess = last + ahead * (last - found[n - 2])
    return np.where(guess * last > 0, guess, 0.0)


def fits_in_memory(glm: Glm) -> bool:
    """As a dense matrix, with its Hessian."""
    return glm.dimension <= MAX_DENSE_TERMS and glm.dimension * glm.rows <= MAX_DENSE_CELLS


def _passes_that_pay(glm: Glm) -> int:
    """At one alpha, beside Newton steps on those columns made dense. Costs are in nanoseconds."""
    if not fits_in_memory(glm):
        return MAX_PASSES
    if_dense = glm.rows * glm.dimension * (3 + glm.dimension / 300)
    of_python, of_a_pass = 3e5, 1.5 * glm.columns.size * glm.outputs + 10 * glm.dimension
    return int((if_dense - of_python) / of_a_pass)


class SparseSteps:
    """Iteration is slow where H is nearly singular. It then hands over to `dense_steps`."""

    def __init__(self, glm: Glm, dense_steps: Callable[[Floats, float], Steps]) -> None:
        self._most, self._dense_steps = _passes_that_pay(glm), dense_steps
        self._successor: Steps | None = None
        (outputs, columns), matrix = glm.places, by_rows(glm.columns)
        indices = outputs, matrix.indptr[columns], matrix.indptr[columns + 1], matrix.indices
        output, start, end, row = (each.astype(np.uint32) for each in indices)
        self._glm, self._entries = glm, Entries(output, start, end, row, matrix.data)

    def _converge(self, coef: Floats, ratio: float, alpha: float, looseness: float) -> bool:
        """In place. Returns whether it did."""
        glm, factors = self._glm, self._glm.factors
        kinks, ridges = alpha * ratio * factors.l1, alpha * (1 - ratio) * factors.l2
        of_penalty = (kinks + ridges * np.abs(coef))[(coef != 0) | factors.is_free]
        scale = of_penalty.mean() if of_penalty.any() else 0.0

        def penalty_at(length: float) -> float:
            return alpha * factors.penalty(ratio, coef + length * step)

        eta = glm.changes(coef) + glm.offset
        for _ in range(MAX_STEPS):
            gradients, curvatures = np.atleast_2d(glm.row_gradients(eta), glm.model_curvatures(eta))
            slack = np.full(len(coef), looseness * scale)
            terms = Terms(coef.copy(), kinks, ridges, np.empty(len(coef)), slack)
            sizes = np.abs(gradients).sum(axis=0)
            largest = _measure(self._entries, gradients, sizes, curvatures, terms)
            if not 0 < largest < np.inf:
                return largest == 0
            if not glm.loss.is_quadratic:
                np.maximum(slack, largest * min(FORCING, largest / (scale or largest)), out=slack)
            coupling = np.atleast_2d(np.sqrt(glm.row_weights) * glm.loss.coupling(eta))
            curvature = Curvature(curvatures + coupling**2, coupling)
            if minimise(self._entries, curvature, gradients, terms, self._most) == FAILED:
                return False
            if glm.loss.is_quadratic:
                coef[:] = terms.coef
                return True
            changes = glm.changes(step := terms.coef - coef)
            length = step_length(glm, eta, changes, penalty_at)
            coef[:] = terms.coef if length == 1 else coef + length * step
            eta += length * changes
        return False

    def advance(self, stops: Stops, found: Floats, first: int) -> int:
        for n in range(first, len(stops.alphas)):
            if self._successor is None and self._most > 0:
                coef = _guess(stops, found, n)
                if self._converge(coef, stops.ratio, stops.alphas[n], stops.looseness[n]):
                    found[n] = coef
                    continue
            if not fits_in_memory(self._glm):
                return n
            self._successor = self._successor or self._dense_steps(found[n - 1], stops.alphas[n])
            return self._successor.advance(stops, found, n)
        return len(stops.alphas)
