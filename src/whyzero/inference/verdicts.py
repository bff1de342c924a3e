"""One verdict for each feature, with its likely cause."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats
from whyzero.inference.evidence import (
    MAX_P_VALUE,
    least_squares,
    likelihood_ratio_test,
    p_value_of_feature,
)
from whyzero.inference.features import Feature
from whyzero.inference.partners import Partner, Partners
from whyzero.inference.robust import Rows, robust_test
from whyzero.inference.stability import zero_frequency
from whyzero.models.fit import Fit, Fitted
from whyzero.solvers import Quadratic
from whyzero.solvers.losses import LOSSES

KEPT_AT_MOST, DROPPED_AT_LEAST = 0.2, 0.8


class Verdict(NamedTuple):
    verdict: str  # kept, unstable or dropped; of the feature together with its copies
    cause: str
    zero_frequency: float
    effect: float  # its largest standardised coefficient, in size
    partner: Partner
    copies: list[str]


class Dependence(NamedTuple):
    """What the verdicts need to know of rows that form a series."""

    whiten: Callable[[Floats], Floats] = lambda values: values  # It makes the rows independent.
    trend: str = ""  # the feature that stands for a steady drift
    correlations: Quadratic | None = None  # those to report, if the fit's own would mislead


def by_stability(is_zero: bool, zero_frequency: float) -> str:
    if is_zero:
        return "dropped" if zero_frequency >= DROPPED_AT_LEAST else "unstable"
    return "kept" if zero_frequency <= KEPT_AT_MOST else "unstable"


class Judge:
    """Of a fit on all rows at one alpha. A term enters once its gradient is over `kink`."""

    def __init__(
        self,
        fit: Fit,
        fitted: Fitted,
        kink: float,
        halves: Floats,
        features: Sequence[Feature],
        dependence: Dependence,
    ) -> None:
        self.fit, self.halves, self.features, self.dependence = fit, halves, features, dependence
        # With a row for each predictor.
        self.coef = fitted.coef.reshape(-1, fit.size)
        self.eta = fit.predictors(fitted, fit.sample.rows).reshape(len(self.coef), -1)
        correlations = dependence.correlations or fit.least_squares
        self.partners = Partners(fit, features, self.coef, kink, correlations)
        self._trend = next((each for each in features if each.name == dependence.trend), None)

    def _passes(self, feature: Feature, y: Floats, others: Floats, coef: Floats) -> bool:
        """For one target, beside the linear predictor of the other features."""
        fit, weights, whiten = self.fit, self.fit.weights, self.dependence.whiten
        loss = LOSSES["logistic"] if fit.problem.outputs else fit.problem.loss
        level, terms = MAX_P_VALUE / len(self.coef), fit.standardised(np.array(feature.terms))
        leading, residuals = (
            int(np.abs(coef[feature.terms]).argmax()),
            y - loss.inverse_link(others),
        )
        trend = np.empty((len(y), 0))
        # L1 shrinks a trend, and anything that drifts would seem to explain the rest of it.
        if self._trend and self._trend is not feature:
            trend = fit.standardised(np.array(self._trend.terms))
            residuals = residuals - trend @ least_squares(trend, residuals)
        is_weighted = weights is not None and np.ptp(weights) > 0
        needs_robust = is_weighted or not (loss.is_quadratic or loss.has_classes)
        is_in_order = fit.problem.times is not None and not loss.is_quadratic
        needs_f_test = is_in_order or not needs_robust
        if needs_f_test and p_value_of_feature(whiten(terms), whiten(residuals)) > level:
            return False
        if needs_robust:
            rows = Rows(loss, y, fit.shares, others)
            offset = 0 if fit.problem.outputs else fit.problem.offset_of(fit.sample.rows)
            rest = others - offset
            rest = rest * (np.ptp(rest) > 1e-9 * np.abs(others).max())  # or it is rounding
            return robust_test(rows, terms.T, leading, np.vstack([rest, trend.T])) <= level
        # Under least squares, the F test is the likelihood ratio test.
        return loss.is_quadratic or likelihood_ratio_test(loss, terms, leading, others, y) <= level

    def _could_be_chance(self, feature: Feature, with_copies: list[int]) -> bool:
        """At a small alpha, or among many levels, L1 uses even an unrelated feature steadily.

        Each of several classes is tested against the rest, and all those tests are paid for.
        """
        problem, terms = self.fit.problem, self.fit.standardised(np.array(with_copies))
        others = self.eta - self.coef[:, with_copies] @ terms.T
        if np.isin(self.partners.used, with_copies).all():  # Then all that is left is rounding.
            offset = problem.offset_of(self.fit.sample.rows)
            others = offset + (others - offset)[:, :1]
        if problem.outputs:
            rests = (np.delete(others, each, axis=0) for each in range(len(others)))
            others = others - np.array([np.logaddexp.reduce(rest) for rest in rests])
        targets = np.atleast_2d(problem.loss.observed(problem.y, problem.outputs))
        by_class = zip(targets, others, self.coef, strict=True)
        return not any(self._passes(feature, *each) for each in by_class)

    def _explained(
        self, verdict: str, feature: Feature, with_copies: list[int]
    ) -> tuple[str, str, Partner | None]:
        """The verdict as it stands after the tests, its cause, and any partner that this names."""
        if self.fit.factors.is_free[feature.terms].all():
            return "kept", "forced", None
        if verdict == "kept":
            if self._could_be_chance(feature, with_copies):
                return "unstable", "chance", None
            if feature.empty_term is not None and not self.coef[:, feature.terms[0]].any():
                return verdict, "empty", self.partners.empty_alike(feature)
            return verdict, "", None
        if verdict == "dropped" and (cover := self.partners.cover(feature)):
            return verdict, "covered", cover
        if not self.coef[:, with_copies].any() and self.partners.would_add_much(feature):
            return verdict, "penalty", None
        return verdict, "weak" if verdict == "dropped" else "", None

    def _judged(self, feature: Feature, together: list[Feature], shares_a_term: bool) -> Verdict:
        terms = [term for member in together for term in member.terms]
        halves = self.halves[..., terms].reshape(len(self.halves), -1)
        frequency = zero_frequency(halves, has_levels=len(feature.terms) > 1)
        by_halves = by_stability(not self.coef[:, terms].any(), frequency)
        verdict, cause, partner = self._explained(by_halves, feature, terms)
        if partner is None and (verdict == "unstable" or shares_a_term):
            partner = self.partners.closest(feature, terms)
        effect = float(np.abs(self.coef[:, feature.terms]).max())
        copies = sorted(member.name for member in together if member is not feature)
        return Verdict(verdict, cause, frequency, effect, partner or Partner(), copies)

    def verdicts(self) -> dict[str, Verdict]:
        """By name. A feature none of whose terms varies has none."""
        leaders, varies = self.fit.copies.leaders, np.isfinite(self.fit.scaling.scales)
        # With nothing of their own left, free terms and their copies only look alike.
        leaders = np.where(self.fit.free.leaves_some, leaders, np.arange(len(leaders)))
        family_sizes, alike, found = np.bincount(leaders), defaultdict(list), dict[str, Verdict]()
        for feature in self.features:
            alike[frozenset(leaders[t] for t in feature.terms if varies[t])].append(feature)
        alike.pop(frozenset(), None)
        for families, together in alike.items():
            varying = sum(varies[member.terms].sum() for member in together)
            shares_a_term = family_sizes[[*families]].sum() > varying
            found |= {each.name: self._judged(each, together, shares_a_term) for each in together}
        return found
