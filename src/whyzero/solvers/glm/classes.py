"""A model whose rows have a predictor for each class, so that a column has a coefficient for each.

The Hessian's entry for the columns x and z in the classes k and m is Σ v·xz·loss″ where k = m, and
−Σ v·xz·uₖuₘ elsewhere. Only differences between classes matter. The penalty settles the rest, and
a free column has no coefficient for the last class.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.columns import Matrix, dense, gram, sizes, times
from whyzero.solvers.glm.problem import Glm
from whyzero.solvers.losses import Loss

DAMPING = 1e-13  # of H's diagonal, for each coefficient, so that H has a Cholesky factor


@dataclass(frozen=True, repr=False)
class GlmOfClasses(Glm):
    """Its offset has a row for each class."""

    class_of: Ints
    column_of: Ints  # rising

    @property
    def places(self) -> tuple[Ints, Ints]:
        return self.class_of, self.column_of

    @property
    def column_factors(self) -> Factors:
        return self.factors.only(np.unique(self.column_of, return_index=True)[1])

    def with_columns(self, columns: Matrix, factors: Factors) -> Glm:
        return glm_of(self.loss, columns, self.y, self.row_weights, self.offset, factors)

    def only(self, terms: Ints) -> Self:
        if len(terms) == self.dimension:
            return self
        used, column_of = np.unique(self.column_of[terms], return_inverse=True)
        return self.changed(
            columns=self.columns[used] if len(used) < self.columns.shape[0] else self.columns,
            factors=self.factors.only(terms),
            class_of=self.class_of[terms],
            column_of=column_of,
        )

    def by_column(self, coef: Floats) -> Floats:
        spread = np.zeros((*coef.shape[:-1], self.outputs, self.columns.shape[0]))
        spread[..., self.class_of, self.column_of] = coef
        return spread

    def by_coefficient(self, values: Floats) -> Floats:
        return values[..., self.class_of, self.column_of]

    def _sizes(self, row_sizes: Floats) -> Floats:
        """A column's gradients add up to 0 over the classes, so they share one scale."""
        return times(row_sizes.sum(axis=-2), sizes(self.columns).T)[..., self.column_of]

    def _hessian_at(self, eta: Floats) -> Floats:
        columns, roots = dense(self.columns), np.sqrt(self.model_curvatures(eta))
        couplings = np.sqrt(self.row_weights) * self.loss.coupling(eta)
        hessian = -gram(columns[self.column_of], couplings, self.class_of)
        # A class's own block is summed by itself, since p − p² would lose a sure row's digits.
        for each in range(self.outputs):
            own = np.flatnonzero(self.class_of == each)
            hessian[np.ix_(own, own)] = gram(columns[self.column_of[own]], roots[each])
        return hessian

    def as_regression(self, coef: Floats) -> tuple[Floats, Floats]:
        """With a row for each coefficient, where the data would need one for each row and class."""
        hessian, size = self.hessian(coef), self.dimension
        is_flat, diagonal = hessian.diagonal() == 0, np.diag_indices(size)
        hessian[diagonal] = hessian[diagonal] * (1 + DAMPING * size) + is_flat
        factor = np.linalg.cholesky(hessian)
        residuals = np.linalg.solve(factor, self.neg_gradients(coef[None])[0])
        return math.sqrt(size) * factor * ~is_flat, math.sqrt(size) * residuals


def glm_of(
    loss: Loss, columns: Matrix, y: Floats, row_weights: Floats, offset: Floats, factors: Factors
) -> Glm:
    """`offset` has the shape of η, and `factors` an entry for each column."""
    if offset.ndim == 1:
        return Glm(loss, columns, y, row_weights, offset, factors)
    has_coef = np.ones((len(factors.l1), len(offset)), np.bool_)
    has_coef[factors.is_free, -1] = False
    column_of, class_of = map(np.ascontiguousarray, np.nonzero(has_coef))
    factors = factors.only(column_of)
    return GlmOfClasses(loss, columns, y, row_weights, offset, factors, class_of, column_of)
