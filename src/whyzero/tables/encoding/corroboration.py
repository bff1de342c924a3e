"""Whether the rest of a table bears a far value out. If it does, that value is data.

A typing error has nothing to do with the rest of its row. So each test asks whether the row's other
cells agree with the value, by a regression that has not seen that value.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit

from whyzero.arrays import Flags, Floats, Ints
from whyzero.models.scaling import filled_means
from whyzero.models.stepwise import by_extended_bic
from whyzero.tables.encoding.far_values import GAP, is_code

MAX_ROWS = 4000  # ordinary ones, that a regression is given
SLOPE_LEVEL = 0.001  # of the tests of a slope
OUTLIER_LEVEL = 0.05  # over all rows, of the test of a residual


def _critical_t(level: float, rows: int) -> float:
    return float(-stdtrit(max(rows - 2, 1), level / 2))


def _candidates(values: Floats, far: Flags) -> list[float]:
    """Nothing real is exactly −999, even where the table shows why a cell is missing."""
    return [value for value in np.unique(values[far]).tolist() if value > 0 or not is_code(value)]


class Corroboration:
    """`matrix` has the table's terms, and is used up. `far` has the far cells of some of them."""

    def __init__(
        self, matrix: Floats, target: Floats, far: Mapping[int, Flags], far_targets: Flags
    ) -> None:
        self.matrix, self.target, self.far, self.far_targets = matrix, target, far, far_targets
        self.values = {place: matrix[:, place].copy() for place in far}
        for place, cells in far.items():
            matrix[cells, place] = np.nan
        self.means = filled_means(matrix)
        matrix -= self.means
        np.copyto(matrix, 0, where=np.isnan(matrix))
        ordinary = np.flatnonzero(~far_targets)
        self.sampled = ordinary[:: -(-len(ordinary) // MAX_ROWS)]

    def _regress(self, target: Floats, rows: Ints, without: list[int]) -> tuple[Floats, Floats]:
        """On these rows. Returns the slopes, and the prediction for every row."""
        block, mean = self.matrix[rows], target[rows].mean()
        block[:, without] = 0
        centres = block.mean(axis=0)
        block -= centres
        block[:, np.ptp(block, axis=0) == 0] = 0
        slopes = by_extended_bic(block, target[rows] - mean)
        return slopes, mean - centres @ slopes + self.matrix @ slopes

    def _lies_on_the_line(self, place: int, residuals: Floats, value: float) -> bool:
        """The target must be unusual in its rows, and in the way that the other rows' slope says.

        `residuals` are what the other columns leave of the target.
        """
        values = self.values[place]
        rest, own = ~(self.far[place] | self.far_targets | np.isnan(values)), values == value
        if (own & ~self.far_targets).any():
            own &= ~self.far_targets
        if rest.sum() < 3 or not np.ptp(values[rest]):
            return False
        x, y = values[rest] - values[rest].mean(), residuals[rest] - residuals[rest].mean()
        slope = x @ y / (x @ x)
        misses, distance = y - slope * x, value - values[rest].mean()
        deviation = np.sqrt(misses @ misses / (len(x) - 2)) + 1e-9 * self.target[rest].std()
        margin = _critical_t(SLOPE_LEVEL, len(x)) * deviation
        shift = residuals[own].mean() - residuals[rest].mean()
        shift_margin = margin * np.sqrt(1 / own.sum() + 1 / len(x))
        # The second bound is for a skewed target, of which a row or two are often far out.
        if abs(shift) <= max(shift_margin, np.abs(misses).max() / own.sum()):
            return False
        slope_margin = margin / np.sqrt(x @ x)
        agrees = abs(shift - slope * distance) <= np.hypot(shift_margin, slope_margin * distance)
        # So far out a line is only roughly right, and a curve may fall short of it or pass it.
        low, high = (1 / 2, 2) if is_code(value) else (1 / 5, 10)
        is_roughly_right = abs(slope) > slope_margin and low < shift / (slope * distance) < high
        return bool(agrees or is_roughly_right)

    def feature_outliers(self) -> dict[int, Flags]:
        """By term. The other far cells go back into the matrix."""
        if not self.far:
            return {}
        slopes, predicted = self._regress(self.target, self.sampled, [])
        found = {}
        for place, far in self.far.items():
            residuals = self.target - predicted + slopes[place] * self.matrix[:, place]
            values = self.values[place]
            real = [
                v for v in _candidates(values, far) if self._lies_on_the_line(place, residuals, v)
            ]
            data = np.isin(values, real)
            found[place] = far & ~data
            self.matrix[data, place] = self.values[place][data] - self.means[place]
        return found

    def _is_predicted(self, value: float, known: Flags, without: list[int]) -> bool:
        """Whether a fit that lacks half of its rows, or its one row, gets half of the way to it.

        That fit also has the far targets that are `known`.
        """
        target, own = self.target, np.flatnonzero(self.target == value)
        others = np.flatnonzero(known & (target != value))
        rows = np.r_[self.sampled, others[:MAX_ROWS], own[1::2][:MAX_ROWS]]
        predicted, mean = self._regress(target, rows, without)[1][own[::2]], target[rows].mean()
        share = np.median((predicted - mean) / (value - mean))
        # A large effect may vary greatly, so a prediction that is itself far out needs less.
        is_far_out = share * abs(value - mean) > GAP * np.ptp(target[self.sampled])
        return bool(share > (1 / 4 if is_far_out and not is_code(value) else 1 / 2))

    def _is_in_a_long_tail(self, value: float, rows: Ints) -> bool:
        """Amounts often vary by ratios. Box and Cox's likelihood says whether these do.

        If so, the value is judged by its residual on the log scale, with Bonferroni's bound.
        """
        ordinary = self.target[rows]
        if value < 0 or len(rows) < 3 or ordinary.min() < 0 or not np.ptp(ordinary):
            return False
        for_zeros = 0 if ordinary.all() else ordinary[ordinary > 0].min() / 2
        logs = np.log(np.maximum(self.target, ordinary.min()) + for_zeros)
        misses = (self.target - self._regress(self.target, rows, [])[1])[rows]
        log_misses = logs - self._regress(logs, rows, [])[1]
        if (
            value < ordinary.min()
            or log_misses[rows].std() * np.exp(logs[rows].mean()) >= misses.std()
        ):
            return False
        limit = _critical_t(OUTLIER_LEVEL / len(logs), len(rows)) * log_misses[rows].std()
        return bool(np.median(log_misses[self.target == value]) <= limit)

    def _far_in_both(self, of_features: Mapping[int, Flags], with_codes: bool) -> Flags:
        """The rows whose far target is what bore one of their far features out."""
        found = np.full(len(self.target), False)
        for place, far in self.far.items():
            values, data = self.values[place], far & ~of_features[place]
            alone = {*values[data].tolist()} - {*values[data & ~self.far_targets].tolist()}
            found |= np.isin(values, [v for v in alone if with_codes or not is_code(v)])
        return found

    def target_outliers(
        self,
        of_features: Mapping[int, Flags],
        empty_terms: list[int],
        are_codes: bool,
        is_poisson: bool,
    ) -> Flags:
        """`of_features` is what `feature_outliers` found. `are_codes` is of the far targets."""
        target, middle = self.target, self.target[self.sampled].mean()

        # Among many zeros, as of insurance claims, the other amounts have a tail of their own.
        samples = [self.sampled, *[self.sampled[target[self.sampled] > 0]] * is_poisson]

        def holds(value: float, known: Flags) -> bool:
            is_coded = are_codes or is_code(value)
            if is_coded and value < 0:
                return False
            if self._far_in_both(of_features, with_codes=not is_coded)[target == value].all():
                return True
            if is_coded:  # Its rows may well lack other cells too, which proves nothing.
                return self._is_predicted(value, known, without=[*empty_terms, *self.far])
            return self._is_predicted(value, known, without=[]) or any(
                self._is_in_a_long_tail(value, rows) for rows in samples
            )

        def nearer_than(value: float) -> Flags:
            shares = (target - middle) / (value - middle)
            return np.asarray(self.far_targets & (shares > 0) & (shares < 1))

        # A typing error further out would spoil the fit, so those rows join it only once they hold.
        values = np.unique(target[self.far_targets]).tolist()
        real = [value for value in values if holds(value, nearer_than(value))]
        if real:
            known = np.isin(target, real)
            real += [value for value in values if value not in real and holds(value, known)]
        return np.asarray(self.far_targets & ~np.isin(target, real))
