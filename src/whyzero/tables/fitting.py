"""A penalised fit on some rows of a table, under least squares or the logistic loss."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.solvers import L1, L2, Logistic, Quadratic, grid_path, l1_path, l2_path
from whyzero.solvers.grids.path import GridPath
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.l2.path import row_space
from whyzero.solvers.logistic.loss import row_losses, wrong_chance
from whyzero.solvers.logistic.newton import Separable
from whyzero.solvers.optimality import TOLERANCE
from whyzero.solvers.penalty import Blend
from whyzero.tables.forced import Forced
from whyzero.tables.moments import Sample
from whyzero.tables.scaling import learn, pool
from whyzero.tables.ties import Copies, find_copies, settle_ties

FEW_TERMS = 40  # With no more, the whole exact path is as quick as a grid.
CELLS_AT_ONCE = 1_000_000
LOST_IN_THE_SQUARE = 1e-6  # an error, beside the variance, that moments are too rough for
NEXT_TO_NO_PENALTY = 1e-5  # for rows whose classes are separable
ANCHOR = 0.05


class Fitted(NamedTuple):
    """With a row for each alpha, on the standardised scale."""

    weights: Floats
    intercepts: Floats


class Fit(ABC):
    is_anchored = False  # whether forced terms had to be held back after all
    loss: Quadratic  # of least squares. Whatever is fitted, its H is the terms' correlations.

    def __init__(self, sample: Sample) -> None:
        self.sample, self.design = sample, sample.design
        target = self.design.target[sample.rows]
        self.mean, self.deviation = float(target.mean()), float(target.std())
        if sample.extension and sample.moments is not None:
            found = sample.extension.learn(sample.rows, sample.moments)
            if found:
                self.scaling, products = found
                scales, size = self.scaling.scales, math.sqrt(products[-1, -1])
                hessian, pull = (
                    products[:-1, :-1] / np.outer(scales, scales),
                    products[-1, :-1] / scales,
                )
                self.loss = Quadratic.as_given(DENSE, hessian, pull, np.full(len(pull), size))
                return
        self.scaling, block = learn(self.design, sample.rows)
        self.loss = Quadratic.of_unit_columns(block, (target - self.mean) * (np.ptp(target) > 0))
        self._take_rows(block, target)

    def _take_rows(self, block: Floats, target: Floats) -> None:  # noqa: B027
        """For a loss that needs more than their moments."""

    @cached_property
    def forced(self) -> Forced:
        return Forced(self.loss, self.design.forced)

    @cached_property
    def copies(self) -> Copies:
        return find_copies(self.forced.rest)

    def standardised(self, terms: Ints) -> Floats:
        """These terms in all rows, for a fit on all rows."""
        return self.scaling.standardised(self.design.matrix, terms)

    def scores(self, fitted: Fitted, rows: Ints) -> Floats:
        """The linear predictions, with a row for each alpha."""
        used = np.flatnonzero(fitted.weights.any(axis=0))
        weights = fitted.weights[:, used] if len(used) < self.loss.dimension else fitted.weights
        scores = np.empty((len(weights), len(rows)))
        step = max(CELLS_AT_ONCE // self.loss.dimension, 1)
        for start in range(0, len(rows), step):
            block = pool(self.design.matrix[rows[start : start + step]], self.scaling.merges)
            scores[:, start : start + step] = weights @ self.scaling.standardised(block, used).T
        scores += fitted.intercepts[:, None]
        return scores

    def errors_at(self, penalty: Blend, alphas: Floats, tested: Sample) -> Floats:
        return self.errors(self.at(penalty, alphas), tested)

    def at_or_near(self, penalty: Blend, alpha: float) -> Fitted:
        """Part of a table may be separable where the whole is not, and have no fit at alpha 0."""
        try:
            return self.at(penalty, np.array([alpha]))
        except Separable:
            return self.at(penalty, np.array([alpha or NEXT_TO_NO_PENALTY]))

    def plain(self) -> Fitted:
        """With no terms at all."""
        return Fitted(np.zeros((1, self.loss.dimension)), np.array([self._link(self.mean)]))

    @property
    @abstractmethod
    def first_pull(self) -> Floats:
        """On each term, while no penalised one is used."""

    @abstractmethod
    def at(self, penalty: Blend, alphas: Floats) -> Fitted: ...

    @abstractmethod
    def errors(self, fitted: Fitted, tested: Sample) -> Floats:
        """The mean squared error or the deviance, for each alpha."""

    @abstractmethod
    def curvature(self, fitted: Fitted) -> Quadratic:
        """The Hessian of the penalised terms at one fit."""

    @abstractmethod
    def expected(self, scores: Floats) -> Floats:
        """The target's mean at these linear predictions."""

    @abstractmethod
    def _link(self, mean: float) -> float: ...


class SquaredFit(Fit):
    @property
    def first_pull(self) -> Floats:
        return np.asarray(self.forced.rest.pull[0])

    def at(self, penalty: Blend, alphas: Floats) -> Fitted:
        loss = self.forced.rest
        if penalty == L2:
            weights = l2_path(loss, alphas)
        elif penalty == L1 and (loss.dimension <= FEW_TERMS or not alphas.all()):
            weights = l1_path(loss, down_to=alphas.min()).at(alphas)
            pulls = loss.pull - loss.times(weights)
        elif penalty == L1:
            weights, pulls = grid_path(loss, penalty, alphas)
        else:  # As in glmnet, or the target's units would set the balance of the two parts.
            size = self.deviation or 1.0
            weights = size * grid_path(loss.in_units_of(size), penalty, alphas / size).weights
        if penalty == L1:
            weights = settle_ties(loss, alphas, GridPath(weights, pulls))
        if len(self.design.forced):
            weights = self.forced.put_back(weights)
        return Fitted(weights, np.full(len(alphas), self.mean))

    def errors(self, fitted: Fitted, tested: Sample) -> Floats:
        extension, own = tested.extension, self.sample.moments
        if extension and tested.moments is not None and own is not None:
            products = extension.centred(tested.moments, own, self.scaling)
            sides = np.column_stack(
                [fitted.weights / self.scaling.scales, -np.ones(len(fitted.weights))]
            )
            errors = np.einsum("ij,ij->i", sides @ products, sides)
            if (errors > LOST_IN_THE_SQUARE * sides**2 @ products.diagonal()).all():
                return np.asarray(errors)
        misses = self.scores(fitted, tested.rows)
        misses -= self.design.target[tested.rows]
        return np.asarray(np.einsum("ij,ij->i", misses, misses) / len(tested.rows))

    def errors_at(self, penalty: Blend, alphas: Floats, tested: Sample) -> Floats:
        """Under L2, a wide table is the same problem as a narrow one in turned axes."""
        factor, wide = self.forced.rest.matrix[0], self.forced.rest.regression
        if penalty != L2 or wide is None or not alphas.all() or not factor.any():
            return super().errors_at(penalty, alphas, tested)
        sizes, vectors = row_space(factor)
        turned = Quadratic.of_unit_columns(vectors * sizes * math.sqrt(wide.rows), wide.y)
        block = pool(self.design.matrix[tested.rows], self.scaling.merges)
        block = self.scaling.standardised(block, np.arange(len(factor))) @ factor @ vectors / sizes
        misses = self.mean + l2_path(turned, alphas) @ block.T - self.design.target[tested.rows]
        return np.asarray((misses**2).mean(axis=1))

    def curvature(self, fitted: Fitted) -> Quadratic:
        return self.forced.rest

    def expected(self, scores: Floats) -> Floats:
        return scores

    def _link(self, mean: float) -> float:
        return mean


class LogisticFit(Fit):
    """The solver's coefficients are the intercept, the forced terms' axes, and then every term."""

    def _take_rows(self, block: Floats, target: Floats) -> None:
        forced, signs = self.forced, 2 * target - 1
        free = np.vstack([np.ones(len(target)), (block[:, forced.terms] @ forced.axes).T])
        columns = np.empty((len(free) + block.shape[1], len(target)))
        columns[: len(free)] = free * signs
        for start in range(0, len(target), step := max(CELLS_AT_ONCE // 20 // block.shape[1], 64)):
            part = slice(start, start + step)
            np.multiply(block[part].T, signs[part], out=columns[len(free) :, part])
        columns[len(free) :][forced.rest.roots[0] == 0] = 0
        self._free, self._rows = len(free), len(target)
        self._labels = Logistic.of_columns(columns, np.arange(len(columns)) < len(free))

    def _path(self, penalty: Blend, alphas: Floats) -> tuple[Floats, Floats]:
        try:
            return grid_path(self._labels, penalty, alphas * (self._rows / self._labels.rows))
        except Separable:
            if self.is_anchored or not alphas.all():
                raise
        # Forced terms separate the classes, as a rare level often does. Two faint rows for each,
        # one of either class, then hold its weight to a finite size.
        self.is_anchored = True
        anchors = ANCHOR * np.eye(self._labels.dimension, self._free)
        columns = np.hstack([self._labels.columns, anchors, -anchors])
        self._labels = Logistic.of_columns(columns, self._labels.is_free)
        return self._path(penalty, alphas)

    @cached_property
    def first_pull(self) -> Floats:
        return self._path(L1, np.array([np.inf]))[1][0, self._free :]

    def at(self, penalty: Blend, alphas: Floats) -> Fitted:
        found, pulls = self._path(penalty, alphas)
        forced, weights = self.forced, found[:, self._free :].copy()
        if penalty == L1:
            pulls = pulls[:, self._free :] * (self._labels.rows / self._rows)
            weights = settle_ties(forced.rest, alphas, GridPath(weights, pulls), TOLERANCE)
        if len(forced.terms):
            moved = forced.making_up_for(weights - found[:, self._free :])
            weights[:, forced.terms] = found[:, 1 : self._free] @ forced.axes.T + moved
        return Fitted(weights, found[:, 0])

    def errors_at(self, penalty: Blend, alphas: Floats, tested: Sample) -> Floats:
        """At alpha 0, separable classes have no fit. Its error counts as infinite."""
        try:
            return super().errors_at(penalty, alphas, tested)
        except Separable:
            errors = np.full(len(alphas), np.inf)
            if alphas.any():
                errors[alphas > 0] = super().errors_at(penalty, alphas[alphas > 0], tested)
            return errors

    def errors(self, fitted: Fitted, tested: Sample) -> Floats:
        margins = self.scores(fitted, tested.rows)
        margins *= 2 * self.design.target[tested.rows] - 1
        parts = np.array_split(margins, 1 + margins.size // CELLS_AT_ONCE)
        return np.concatenate([2 * row_losses(each).mean(axis=1) for each in parts])

    def curvature(self, fitted: Fitted) -> Quadratic:
        chances = self.expected(self.scores(fitted, self.sample.rows)[0])
        block = (self._labels.columns[:, : self._rows] * np.sqrt(chances * (1 - chances))).T
        free, block = block[:, : self._free], block[:, self._free :]
        block -= free @ np.linalg.lstsq(free, block)[0]
        return Quadratic.of_unit_columns(block, np.zeros(self._rows))

    def expected(self, scores: Floats) -> Floats:
        return wrong_chance(-scores)

    def _link(self, mean: float) -> float:
        return math.log(mean / (1 - mean))


def fit_on(sample: Sample) -> Fit:
    return LogisticFit(sample) if sample.design.is_logistic else SquaredFit(sample)
