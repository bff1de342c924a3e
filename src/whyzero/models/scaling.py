"""Pooling, filling and scaling, learnt from the rows of one fit.

The solvers always get columns of unit size. A penalty in other units becomes a penalty factor.
"""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.models.problem import Problem
from whyzero.solvers.factors import Factors

MIN_ROWS_IN_A_FIT = 2  # of a level that keeps its own term
Merges = list[tuple[Ints, int]]  # the rare terms of a column, and the term that they join


def find_merges(problem: Problem, rows: Ints) -> Merges:
    merges = []
    for places, codes in problem.pools:
        counts = np.bincount(codes[rows], minlength=len(places))[:-1]
        if len(rare := places[:-1][counts < MIN_ROWS_IN_A_FIT]):
            merges.append((rare, int(places[-1])))
    return merges


def pool(block: Floats, merges: Merges) -> Floats:
    """In place, along the last axis."""
    for rare, pooled in merges:
        block[..., pooled] += block[..., rare].sum(axis=-1)
        block[..., rare] = 0
    return block


def filled_means(block: Floats, weights: Floats | None = None) -> Floats:
    """Of the cells that are not empty, or 0."""
    weights = np.ones(len(block)) if weights is None else weights
    means: Floats = weights @ block / weights.sum()
    if len(gappy := np.flatnonzero(np.isnan(means))):
        is_filled = ~np.isnan(block[:, gappy])
        totals = weights @ is_filled
        sums = weights @ np.where(is_filled, block[:, gappy], 0)
        means[gappy] = sums / np.where(totals > 0, totals, 1)
    return means


def are_constant(block: Floats, means: Floats) -> Flags:
    """But for the rounding of their means."""
    spreads = np.fmax.reduce(block, axis=0) - np.fmin.reduce(block, axis=0)
    return np.asarray(~(spreads > 4 * np.spacing(np.abs(means))))


@dataclass(frozen=True)
class Scaling:
    merges: Merges
    means: Floats  # or zeros, where there is no intercept
    scales: Floats  # infinite for a term that has nothing to give in these rows
    deviations: Floats  # which are the scales, unless there is no intercept

    @classmethod
    def of(cls, problem: Problem, merges: Merges, means: Floats, deviations: Floats) -> "Scaling":
        sizes = deviations if problem.fit_intercept else np.hypot(deviations, means)
        scales = np.where(sizes > 0, sizes, np.inf)
        return cls(merges, means * problem.fit_intercept + 0.0, scales, deviations)

    def standardised(self, block: Floats, terms: Ints) -> Floats:
        """These terms of rows that were pooled already."""
        own = block[:, terms] if len(terms) < block.shape[1] else block.copy()
        own -= self.means[terms]
        own /= self.scales[terms]
        np.copyto(own, 0, where=np.isnan(own))
        return own

    def unpooled(self, coef: Floats) -> Floats:
        """Each term's slope in its own units, where a rare one has that of the term it joined."""
        slopes = coef / self.scales
        for rare, pooled in self.merges:
            slopes[..., rare] = slopes[..., [pooled]]
        return slopes

    def factors(self, problem: Problem) -> Factors:
        """Those that give the problem's own penalty, on the scaled columns."""
        varies, units = np.isfinite(self.scales), np.ones(len(self.scales))
        units[varies] = (self.deviations if problem.standardize else units)[varies]
        units[varies] /= self.scales[varies]
        given = 1.0 if problem.penalty_factor is None else problem.penalty_factor
        return Factors(given * units, given * units**2)


def _deviations(centred: Floats, means: Floats, weights: Floats | None) -> Floats:
    """It also fills the empty cells."""

    def sums_of_squares() -> Floats:
        if weights is None:
            return np.asarray(np.einsum("ij,ij->j", centred, centred))
        return np.asarray(np.einsum("ij,ij,i->j", centred, centred, weights))

    if np.isnan(squares := sums_of_squares()).any():
        np.copyto(centred, 0, where=np.isnan(centred))
        squares = sums_of_squares()
    deviations = np.sqrt(squares / len(centred))
    doubtful = np.flatnonzero(deviations <= 1e-9 * np.abs(means))
    deviations[doubtful[are_constant(centred[:, doubtful], means[doubtful])]] = 0
    return deviations


def learn(problem: Problem, rows: Ints) -> tuple[Scaling, Floats]:
    """With those rows, standardised."""
    merges, weights = find_merges(problem, rows), problem.weights_of(rows)
    block = pool(problem.dense_rows(rows), merges)
    means = filled_means(block, weights)
    centred = np.subtract(block, means, out=block if problem.fit_intercept else None)
    scaling = Scaling.of(problem, merges, means, _deviations(centred, means, weights))
    block *= 1 / scaling.scales
    return scaling, block
