"""A fit's rows, standardised. The fits ask the same of dense and of sparse ones."""

from typing import NamedTuple, Protocol

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.models.problem import Problem
from whyzero.models.scaling import Scaling, learn, pool
from whyzero.models.sparse_scaling import learn_sparse, standardised_sparse
from whyzero.solvers import Quadratic
from whyzero.solvers.glm.columns import Matrix, is_sparse, times

CELLS_IN_THE_CACHE = 50_000


class Block(Protocol):
    """Its weights, where it takes any, add up to 1."""

    def combined(self, coef: Floats) -> Floats:
        """Each row's sum of its terms times their coefficients."""

    def products(self, row_values: Floats) -> Floats:
        """With each term."""

    def in_full(self, terms: Ints) -> Floats:
        """Those terms as a dense matrix, with a row for each."""

    def least_squares(self, y: Floats, weights: Floats) -> Quadratic: ...

    def for_the_solver(self, leading: Floats, is_used: Flags) -> tuple[Matrix, Floats]:
        """Those columns, and then each term's, or zeros. With what should be taken off each."""


class Dense(NamedTuple):
    rows: Floats

    def combined(self, coef: Floats) -> Floats:
        return times(coef, self.rows.T)

    def products(self, row_values: Floats) -> Floats:
        return times(row_values, self.rows)

    def in_full(self, terms: Ints) -> Floats:
        return self.rows.take(terms, axis=1).T

    def least_squares(self, y: Floats, weights: Floats) -> Quadratic:
        if weights.min() == weights.max():
            return Quadratic.of_unit_columns(self.rows, y)
        roots = np.sqrt(weights * len(weights))
        return Quadratic.of_unit_columns(self.rows * roots[:, None], y * roots)

    def for_the_solver(self, leading: Floats, is_used: Flags) -> tuple[Matrix, Floats]:
        (count, size), first = self.rows.shape, len(leading)
        columns = np.empty((first + size, count))
        columns[:first] = leading
        # A few rows at a time, since turning the whole block at once would miss the cache.
        for start in range(0, count, step := max(CELLS_IN_THE_CACHE // size, 64)):
            columns[first:, start : start + step] = self.rows[start : start + step].T
        columns[first:][~is_used] = 0
        return columns, np.zeros(size)


def learn_block(problem: Problem, rows: Ints) -> tuple[Scaling, Block]:
    if is_sparse(problem.X):
        return learn_sparse(problem, rows)
    scaling, block = learn(problem, rows)
    return scaling, Dense(block)


def block_of(problem: Problem, rows: Ints, scaling: Scaling, terms: Ints) -> Block:
    """These terms of any rows, as a fit has learnt to scale them."""
    if is_sparse(problem.X):
        return standardised_sparse(problem, rows, scaling, terms)
    return Dense(scaling.standardised(pool(problem.dense_rows(rows), scaling.merges), terms))
