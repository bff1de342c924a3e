"""Some rows of a problem. Those of a long least-squares problem carry their moments."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.moments import Extension
from whyzero.models.problem import Problem

MIN_CELLS = 50_000  # for moments to pay


@dataclass(frozen=True)
class Sample:
    problem: Problem
    rows: Ints
    extension: Extension | None = None
    moments: Floats | None = None

    @classmethod
    def whole(cls, problem: Problem) -> "Sample":
        count, size = problem.X.shape
        is_long = count >= 4 * size and count * size >= MIN_CELLS
        has_moments = is_long and problem.loss.is_quadratic and problem.fit_intercept
        if not (has_moments and isinstance(problem.X, np.ndarray)):
            return cls(problem, problem.rows)
        extension = Extension(problem, problem.X)
        return cls(problem, problem.rows, extension, extension.total)

    def split(self, training: Ints, testing: Ints) -> tuple["Sample", "Sample"]:
        problem, extension = self.problem, self.extension
        if extension is None or self.moments is None:
            return Sample(problem, training), Sample(problem, testing)
        tested = extension.moments(testing)
        is_the_rest = self._is_divided_into(training, testing)
        trained = self.moments - tested if is_the_rest else extension.moments(training)
        return Sample(problem, training, extension, trained), Sample(
            problem, testing, extension, tested
        )

    def _is_divided_into(self, training: Ints, testing: Ints) -> bool:
        """A user's splits may repeat rows, or test some that they also fit."""
        if len(training) + len(testing) != len(self.rows):
            return False
        is_used = np.zeros(len(self.problem.y), np.bool_)
        is_used[training] = is_used[testing] = True
        return int(np.count_nonzero(is_used)) == len(self.rows)
