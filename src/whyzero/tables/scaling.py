"""Pooling, filling and scaling, learnt from the rows of one fit."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.tables.design import Design
from whyzero.tables.terms import filled_means

LEAST_ROWS_IN_A_FIT = 2  # of a level that keeps its own term
Merges = list[tuple[Ints, int]]  # the rare terms of a column, and the term that they join


def find_merges(design: Design, rows: Ints) -> Merges:
    merges = []
    for places, codes in design.pools:
        counts = np.bincount(codes[rows], minlength=len(places))[:-1]
        if len(rare := places[:-1][counts < LEAST_ROWS_IN_A_FIT]):
            merges.append((rare, int(places[-1])))
    return merges


def pool(block: Floats, merges: Merges) -> Floats:
    """In place, along the last axis."""
    for rare, pooled in merges:
        block[..., pooled] += block[..., rare].sum(axis=-1)
        block[..., rare] = 0
    return block


def are_constant(block: Floats, means: Floats) -> Flags:
    """But for the rounding of their means."""
    spreads = np.fmax.reduce(block, axis=0) - np.fmin.reduce(block, axis=0)
    return np.asarray(~(spreads > 4 * np.spacing(np.abs(means))))


@dataclass(frozen=True)
class Scaling:
    merges: Merges
    means: Floats
    scales: Floats  # infinite for a term that is constant in these rows

    def standardised(self, block: Floats, terms: Ints) -> Floats:
        """These terms of rows that were pooled already."""
        own = block[:, terms] if len(terms) < block.shape[1] else block.copy()
        own -= self.means[terms]
        own /= self.scales[terms]
        np.copyto(own, 0, where=np.isnan(own))
        return own

    def unpooled(self, weights: Floats) -> Floats:
        """Each term's slope in its own units, where a rare one has that of the term it joined."""
        slopes = weights / self.scales
        for rare, pooled in self.merges:
            slopes[..., rare] = slopes[..., [pooled]]
        return slopes


def learn(design: Design, rows: Ints) -> tuple[Scaling, Floats]:
    """With those rows, standardised."""
    merges = find_merges(design, rows)
    block = pool(design.matrix[rows], merges)
    means = filled_means(block)
    block -= means
    squares = np.einsum("ij,ij->j", block, block)
    if np.isnan(squares).any():
        np.copyto(block, 0, where=np.isnan(block))
        squares = np.einsum("ij,ij->j", block, block)
    scales = np.sqrt(squares / len(rows))
    doubtful = np.flatnonzero(scales <= 1e-9 * np.abs(means))
    scales[doubtful[are_constant(block[:, doubtful], means[doubtful])]] = np.inf
    scales[scales == 0] = np.inf
    block *= 1 / scales
    return Scaling(merges, means, scales), block
