"""Least squares on some rows of a table, with pooling, filling and scaling learnt from them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers import L1, L2, Penalty, Quadratic, l1_path, l2_path
from whyzero.tables.design import Design
from whyzero.tables.ties import Copies, find_copies, settle_ties

LEAST_ROWS_IN_A_FIT = 2  # of a level that keeps its own term


class Fit:
    """Weights are on the standardised scale, with one row for each alpha."""

    def __init__(self, design: Design, rows: Ints) -> None:
        self._matrix, self._target, target = design.matrix, design.target, design.target
        self._merges = []
        for places, codes in design.pools:
            counts = np.bincount(codes[rows], minlength=len(places))[:-1]
            self._merges.append((places[:-1][counts < LEAST_ROWS_IN_A_FIT], places[-1]))
        centred, count = self._pooled(rows), len(rows)
        self.means = np.ones(count) @ centred / count
        for term in np.flatnonzero(np.isnan(self.means)):
            empty = np.isnan(centred[:, term])
            self.means[term] = centred[empty, term] = (
                0 if empty.all() else centred[~empty, term].mean()
            )
        centred -= self.means
        gram = centred.T @ centred if count >= centred.shape[1] else None
        self.scales = np.sqrt(
            (np.einsum("ij,ij->j", centred, centred) if gram is None else gram.diagonal()) / count
        )
        # A term that is constant in these rows has the rounding of its mean as its deviation.
        for term in np.flatnonzero(self.scales <= 1e-9 * np.abs(self.means)):
            spread = np.ptp(centred[:, term]) * (self.scales[term] > 0)
            if spread <= 4 * np.spacing(abs(self.means[term])):
                self.scales[term] = np.inf

        self.intercept = float(target[rows].mean())
        response = (target[rows] - self.intercept) * (np.ptp(target[rows]) > 0)
        if gram is None:
            self.loss = Quadratic.from_regression(centred / self.scales, response)
        else:
            hessian = gram / count / np.outer(self.scales, self.scales)
            self.loss = Quadratic.from_moments(
                hessian, response @ centred / count / self.scales, float(response.std())
            )

    def _pooled(self, rows: Ints) -> Floats:
        block = self._matrix[rows]
        for rare, pooled in self._merges:
            block[:, pooled] += block[:, rare].sum(axis=1)
            block[:, rare] = 0
        return block

    def standardised(self, terms: Ints) -> Floats:
        """These terms in all rows, for a fit on all rows."""
        return np.nan_to_num((self._matrix[:, terms] - self.means[terms]) / self.scales[terms])

    @property
    def largest_alpha(self) -> float:
        """The least alpha at which L1 keeps nothing."""
        return float(np.abs(self.loss.pull).max())

    @cached_property
    def copies(self) -> Copies:
        return find_copies(self.loss)

    def _l1_weights(self, alphas: Floats) -> Floats:
        found = l1_path(self.loss, down_to=alphas.min()).at(alphas)
        return settle_ties(self.loss, self.copies, alphas, found)

    def _l2_weights(self, alphas: Floats) -> Floats:
        return l2_path(self.loss, alphas)

    def weights(self, penalty: Penalty, alphas: Floats) -> Floats:
        paths: dict[Penalty, Callable[[Floats], Floats]] = {
            L1: self._l1_weights,
            L2: self._l2_weights,
        }
        return paths[penalty](alphas)

    def errors(self, weights: Floats, rows: Ints) -> Floats:
        """The mean squared error on these rows, for each row of weights."""
        centred = self._pooled(rows)
        centred -= self.means
        centred[np.isnan(centred)] = 0
        misses = (weights / self.scales) @ centred.T
        misses -= self._target[rows] - self.intercept
        return np.asarray(np.einsum("ij,ij->i", misses, misses) / len(rows))
