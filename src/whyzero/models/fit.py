"""A problem's fits on some of its rows, under any penalty and at any alpha."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.models.free_terms import FreeTerms
from whyzero.models.sample import Sample
from whyzero.models.scaling import learn, pool
from whyzero.models.ties import Copies, find_copies
from whyzero.solvers import Quadratic
from whyzero.solvers.factors import Factors
from whyzero.solvers.glm.columns import times
from whyzero.solvers.glm.newton import Separable
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.penalty import Blend

CELLS_AT_ONCE, CELLS_IN_THE_CACHE = 1_000_000, 50_000
NEXT_TO_NO_PENALTY = 1e-5  # for rows whose targets are separable


class Fitted(NamedTuple):
    """The first axis is of the alphas, and any next one of the classes."""

    coef: Floats
    intercepts: Floats

    @property
    def used(self) -> Flags:
        """At each alpha, whether each term has a coefficient, in any class."""
        return np.asarray(self.coef.reshape(len(self.coef), -1, self.coef.shape[-1]).any(axis=1))

    @classmethod
    def stacked(cls, *parts: "Fitted") -> "Fitted":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Fit(ABC):
    """Its coefficients are those of the scaled columns, until `in_own_units` is asked."""

    is_anchored = False  # whether free terms had to be held back after all
    least_squares: Quadratic  # Whatever the loss, its H holds the terms' correlations.

    def __init__(self, sample: Sample) -> None:
        self.sample, self.problem = sample, sample.problem
        self.weights = self.problem.weights_of(sample.rows)
        y = self.problem.y_less_offset[sample.rows]
        self.mean = float(np.average(y, weights=self.weights)) * self.problem.fit_intercept
        centred = (y - self.mean) * (np.ptp(y) > 0 or not self.problem.fit_intercept)
        self.deviation = math.sqrt(np.average(centred**2, weights=self.weights))
        self._block: Floats | None = None
        if not self._learn_from_moments():
            self.scaling, self._block = learn(self.problem, sample.rows)
            self.least_squares = Quadratic.of_unit_columns(*self._weighted(self._block, centred))
        self.factors = self.scaling.factors(self.problem)

    def _weighted(self, block: Floats, y: Floats) -> tuple[Floats, Floats]:
        if self.weights is None:
            return block, y
        roots = np.sqrt(self.weights)
        return block * roots[:, None], y * roots

    def _learn_from_moments(self) -> bool:
        extension, moments = self.sample.extension, self.sample.moments
        if not (extension and moments is not None):
            return False
        if not (found := extension.learn(self.sample.rows, moments)):
            return False
        self.scaling, products = found
        scales, size = self.scaling.scales, math.sqrt(products[-1, -1])
        hessian = products[:-1, :-1] / np.outer(scales, scales)
        self.least_squares = Quadratic.as_given(
            DENSE, hessian, products[-1, :-1] / scales, np.full(len(scales), size)
        )
        return True

    @property
    def size(self) -> int:
        return self.least_squares.dimension

    @cached_property
    def free(self) -> FreeTerms:
        return FreeTerms(self.least_squares, np.flatnonzero(self.factors.is_free))

    @cached_property
    def penalised(self) -> Factors:
        """Those of `free.rest`, where a free term has nothing left and any factor would do."""
        return Factors(*(np.where(self.factors.is_free, 1.0, each) for each in self.factors))

    @cached_property
    def copies(self) -> Copies:
        return find_copies(self.free.rest)

    def standardised(self, terms: Ints) -> Floats:
        """These terms in all rows, for a fit on all rows."""
        return self.scaling.standardised(self.problem.X, terms)

    def in_own_units(self, fitted: Fitted) -> Fitted:
        intercepts = fitted.intercepts - fitted.coef / self.scaling.scales @ self.scaling.means
        return Fitted(self.scaling.unpooled(fitted.coef) + 0.0, intercepts)

    def _stretches(self, fitted: Fitted, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Some of the rows at a time, with their η."""
        used = np.flatnonzero(fitted.used.any(axis=0))
        coef = fitted.coef[..., used] if len(used) < self.size else fitted.coef
        step = max(CELLS_AT_ONCE // max(self.size, fitted.intercepts.size), 1)
        for own in (rows[start : start + step] for start in range(0, len(rows), step)):
            block = pool(self.problem.X[own], self.scaling.merges)
            eta = times(coef, self.scaling.standardised(block, used).T)
            eta += fitted.intercepts[..., None]
            if self.problem.offset is not None:
                eta += self.problem.offset_of(own)
            yield own, eta

    def predictors(self, fitted: Fitted, rows: Ints) -> Floats:
        """η, with a row for each alpha."""
        return np.concatenate([eta for _, eta in self._stretches(fitted, rows)], axis=-1)

    def mean_deviances(self, eta: Floats, rows: Ints) -> Floats:
        y, weights = self.problem.y[rows], self.problem.weights_of(rows)
        parts = np.array_split(eta, min(1 + eta.size // CELLS_IN_THE_CACHE, len(eta)))
        with np.errstate(over="ignore"):
            deviances = (self.problem.loss.deviance(y, part) for part in parts)
            return np.concatenate([np.average(each, 1, weights) for each in deviances])

    def errors(self, fitted: Fitted, tested: Sample) -> Floats:
        """The mean deviance, for each alpha. Under least squares, that is the squared error."""
        total, errors = self.problem.total_weight(tested.rows), np.zeros(len(fitted.coef))
        for rows, eta in self._stretches(fitted, tested.rows):
            errors += self.mean_deviances(eta, rows) * (self.problem.total_weight(rows) / total)
        return errors

    def for_validation(self, penalty: Blend, alphas: Floats) -> Fitted:
        """As `at`, for fits of which only the error is wanted."""
        return self.at(penalty, alphas)

    def errors_at(self, penalty: Blend, alphas: Floats, tested: Sample) -> Floats:
        """At alpha 0, separable targets have no fit. Its error counts as infinite."""
        try:
            return self.errors(self.for_validation(penalty, alphas), tested)
        except Separable:
            errors = np.full(len(alphas), np.inf)
            if alphas.any():
                errors[alphas > 0] = self.errors_at(penalty, alphas[alphas > 0], tested)
            return errors

    def at_or_near(self, penalty: Blend, alpha: float) -> Fitted:
        """Part of a table may be separable where the whole is not, and have no fit at alpha 0."""
        try:
            return self.at(penalty, np.array([alpha]))
        except Separable:
            return self.at(penalty, np.array([alpha or NEXT_TO_NO_PENALTY]))

    def plain(self) -> Fitted:
        """With no terms at all."""
        return Fitted(np.zeros((1, self.size)), np.array([self.mean]))

    def plain_moments(self) -> tuple[Floats, Floats]:
        """What the plain fit leaves of each target: its products with the terms, and its variance."""
        return self.least_squares.neg_gradient, np.array([self.deviation**2])

    @property
    def null_curvature(self) -> float:
        """The mean of the rows', while no penalised term is used."""
        return 1.0

    @property
    @abstractmethod
    def null_gradient(self) -> Floats:
        """The negative gradient of each term, while no penalised one is used."""

    @abstractmethod
    def at(self, penalty: Blend, alphas: Floats) -> Fitted:
        """The certified optimum at each alpha."""

    @abstractmethod
    def refitted(self, terms: Ints) -> Fitted:
        """With no penalty, on these terms and the free ones."""

    @abstractmethod
    def curvature(self, fitted: Fitted) -> Quadratic:
        """The Hessian of the penalised terms at one fit."""

    def knots(self, penalty: Blend) -> tuple[Floats, Floats] | None:
        """Every alpha at which the path bends, and the coefficients there, if it has knots."""
        return None
