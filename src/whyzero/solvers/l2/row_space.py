"""L2's optimum lies in the span of the rows, and turning the axes leaves its penalty alone.

So under any loss, a wide problem is a narrow one in the axes of that span.
"""

import numpy as np

from whyzero.arrays import Floats
from whyzero.solvers.hessians import rank_cutoff


class RowSpace:
    """Of F, which has a row for each coefficient. FᵀF is small, but loses half the digits."""

    def __init__(self, columns: Floats) -> None:
        values, vectors = np.linalg.eigh(columns.T @ columns)
        kept = values > rank_cutoff(len(columns)) * values[-1]
        self.singular_values, self._vectors = np.sqrt(values[kept]), vectors[:, kept]
        self._columns = columns

    @property
    def turned_columns(self) -> Floats:
        """F in the new axes."""
        return np.asarray((self._vectors * self.singular_values).T)

    def turned(self, vectors: Floats) -> Floats:
        """Rows of features, or gradients, in the new axes."""
        return np.asarray(vectors @ self._columns @ self._vectors / self.singular_values)

    def ridge(self, neg_gradient: Floats, alphas: Floats) -> Floats:
        """The optimum of the quadratic with H = FFᵀ at each alpha, in the new axes."""
        return np.asarray(self.turned(neg_gradient) / (self.singular_values**2 + alphas[:, None]))

    def turned_back(self, coef: Floats) -> Floats:
        return np.asarray(coef / self.singular_values @ self._vectors.T @ self._columns.T)
