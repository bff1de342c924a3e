"""Pooling, filling and scaling of sparse rows. To centre them would fill their zeros.

So a standardised term is held as a sparse column, less a shift that is only noted.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.models.problem import Problem
from whyzero.models.scaling import Merges, Scaling, find_merges
from whyzero.solvers import Quadratic
from whyzero.solvers.glm.columns import Matrix, by_rows, dense, times
from whyzero.solvers.kernels.products import DENSE

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Shifted(NamedTuple):
    columns: "csr_array"  # with a row for each term
    shifts: Floats

    def combined(self, coef: Floats) -> Floats:
        return times(coef, self.columns) - (coef @ self.shifts)[..., None]

    def products(self, row_values: Floats) -> Floats:
        totals = row_values.sum(axis=-1, keepdims=True)
        return np.asarray(times(row_values, self.columns.T) - totals * self.shifts)

    def in_full(self, terms: Ints) -> Floats:
        return dense(self.columns[terms]) - self.shifts[terms, None]

    def least_squares(self, y: Floats, weights: Floats) -> Quadratic:
        """The weights add up to 1."""
        weighted = self.columns.copy()
        weighted.data *= np.sqrt(weights)[weighted.indices]
        hessian = dense(weighted @ weighted.T) - np.outer(self.shifts, self.shifts)
        terms = np.full(len(hessian), np.sqrt(weights @ y**2))
        return Quadratic.as_given(DENSE, hessian, self.products(weights * y), terms)

    def for_the_solver(self, leading: Floats, is_used: Flags) -> tuple[Matrix, Floats]:
        from scipy.sparse import vstack

        columns = vstack([by_rows(leading), self.columns], format="csr")
        columns.data *= np.r_[np.ones(len(leading)), is_used].repeat(np.diff(columns.indptr))
        columns.eliminate_zeros()
        return columns, self.shifts * is_used


def _pooled_columns(block: Matrix, merges: Merges) -> "csr_array":
    block = by_rows(block)
    if merges:
        joins = np.arange(block.shape[1])
        for rare, pooled in merges:
            joins[rare] = pooled
        block.indices = joins[block.indices].astype(block.indices.dtype)
    columns = by_rows(block.T)
    columns.sum_duplicates()
    return columns


def _scaled(columns: "csr_array", scaling: Scaling) -> Shifted:
    """In place. A column with no zeros is centred, since its mean may dwarf its deviation."""
    counts = np.diff(columns.indptr)
    taken = scaling.means * (counts == columns.shape[1])
    np.copyto(columns.data, scaling.means.repeat(counts), where=np.isnan(columns.data))
    columns.data -= taken.repeat(counts)
    columns.data /= scaling.scales.repeat(counts)
    return Shifted(columns, (scaling.means - taken) / scaling.scales)


def standardised_sparse(problem: Problem, rows: Ints, scaling: Scaling, terms: Ints) -> Shifted:
    columns, shifts = _scaled(_pooled_columns(problem.X[rows], scaling.merges), scaling)
    return Shifted(columns[terms], shifts[terms])


def _means_and_deviations(columns: "csr_array", weights: Floats) -> tuple[Floats, Floats]:
    (size, rows), counts = columns.shape, np.diff(columns.indptr)
    terms, is_empty = np.arange(size).repeat(counts), np.isnan(columns.data)
    values, shares = np.where(is_empty, 0, columns.data), weights[columns.indices]

    def summed(each: Floats) -> Floats:
        return np.asarray(np.bincount(terms, each, size), np.float64)

    of_zeros = np.where(counts == rows, 0, (rows - summed(shares)).clip(0))
    shares, means = shares * ~is_empty, np.zeros(size)
    totals = summed(shares) + of_zeros
    for _ in range(2):  # The second pass takes out the rounding of the first.
        rest = summed(shares * (values - means[terms])) - of_zeros * means
        means += rest / np.where(totals > 0, totals, 1)
    squares = summed(shares * (values - means[terms]) ** 2) + of_zeros * means**2
    deviations = np.sqrt(squares / rows)
    return means, np.where(deviations > 4 * np.spacing(np.abs(means)), deviations, 0)


def learn_sparse(problem: Problem, rows: Ints) -> tuple[Scaling, Shifted]:
    merges, weights = find_merges(problem, rows), problem.weights_of(rows)
    columns = _pooled_columns(problem.X[rows], merges)
    found = _means_and_deviations(columns, np.ones(len(rows)) if weights is None else weights)
    scaling = Scaling.of(problem, merges, *found)
    return scaling, _scaled(columns, scaling)
