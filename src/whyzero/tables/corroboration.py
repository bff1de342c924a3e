"""Whether the rest of a table bears a far value out. If it does, that value is data.

A typing error has nothing to do with the rest of its row. So each test asks whether the row's other
cells agree with the value, by a regression that has not seen that value.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from scipy.special import stdtrit

from whyzero.arrays import Flags, Floats, Ints
from whyzero.tables.far_values import GAP, is_code
from whyzero.tables.stepwise import by_extended_bic
from whyzero.tables.terms import filled_means

MOST_ROWS = 4000  # ordinary ones, that a regression is given
SLOPE_LEVEL = 0.001  # of the tests of a slope
OUTLIER_LEVEL = 0.05  # over all rows, of the test of a residual


def _critical_t(level: float, rows: int) -> float:
    return float(-stdtrit(max(rows - 2, 1), level / 2))


def _not_borne_out(values: Floats, far: Flags, holds: Callable[[float], bool]) -> Flags:
    """A value that holds joins the rest of its column, and so does any that is then not far."""
    rest = values[~far]
    limits = [np.nanmin(rest), np.nanmax(rest)]
    distinct = np.unique(values[far]).tolist()
    # Nothing real is exactly −999, even where the reason why it is missing is in the table.
    possible = [value for value in distinct if not (value < 0 and is_code(value))]
    below = next((value for value in possible if value < limits[0] and holds(value)), limits[0])
    above = next(
        (value for value in possible[::-1] if value > limits[1] and holds(value)), limits[1]
    )
    reach = GAP * (above - below) if [below, above] != limits else 0
    staying = [
        value
        for value in possible
        if below <= value <= above
        or (below - reach <= value <= above + reach and not is_code(value))
    ]
    return np.asarray(far & ~np.isin(values, staying))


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
        self.sampled = ordinary[:: -(-len(ordinary) // MOST_ROWS)]

    def _regress(self, target: Floats, rows: Ints, without: Ints) -> tuple[Floats, Floats]:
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
        # A line is only ever roughly right so far out, but it must do better than no slope.
        goes_half_way = abs(slope) > slope_margin and shift / (slope * distance) > 0.5
        return bool(agrees or goes_half_way)

    def feature_outliers(self) -> dict[int, Flags]:
        """By term. The other far cells go back into the matrix."""
        if not self.far:
            return {}
        slopes, predicted = self._regress(self.target, self.sampled, np.empty(0, np.int64))
        found = {}
        for place, far in self.far.items():
            residuals = self.target - predicted + slopes[place] * self.matrix[:, place]
            holds = partial(self._lies_on_the_line, place, residuals)
            found[place] = _not_borne_out(self.values[place], far, holds)
            data = far & ~found[place]
            self.matrix[data, place] = self.values[place][data] - self.means[place]
        return found

    def _is_predicted(self, value: float, without: Ints) -> bool:
        """Whether a fit that lacks half of its rows, or its one row, gets half of the way to it."""
        target, middle = self.target, self.target[self.sampled].mean()
        own = np.flatnonzero(target == value)
        shares = (target - middle) / (value - middle)
        nearer = np.flatnonzero(self.far_targets & (shares > 0) & (shares < 1))
        rows = np.r_[self.sampled, nearer[:MOST_ROWS], own[1::2][:MOST_ROWS]]
        predicted, mean = self._regress(target, rows, without)[1][own[::2]], target[rows].mean()
        return bool(np.median((predicted - mean) / (value - mean)) > 0.5)

    def _is_in_a_long_tail(self, value: float) -> bool:
        """Amounts often vary by ratios. Box and Cox's likelihood says whether these do.

        If so, the value is judged by its residual on the log scale, with Bonferroni's bound.
        """
        rows, every_term = self.sampled, np.empty(0, np.int64)
        ordinary = self.target[rows]
        if value < 0 or ordinary.min() < 0 or not np.ptp(ordinary):
            return False
        for_zeros = 0 if ordinary.all() else ordinary[ordinary > 0].min() / 2
        logs = np.log(np.maximum(self.target, ordinary.min()) + for_zeros)
        misses = (self.target - self._regress(self.target, rows, every_term)[1])[rows]
        log_misses = logs - self._regress(logs, rows, every_term)[1]
        if (
            value < ordinary.min()
            or log_misses[rows].std() * np.exp(logs[rows].mean()) >= misses.std()
        ):
            return False
        limit = _critical_t(OUTLIER_LEVEL / len(logs), len(rows)) * log_misses[rows].std()
        return bool(np.median(log_misses[self.target == value]) <= limit)

    def target_outliers(self, of_features: Mapping[int, Flags], empty_terms: Ints) -> Flags:
        """`of_features` is what `feature_outliers` found."""
        # Rows whose far target is what bore one of their far features out.
        far_in_both = np.full(len(self.target), False)
        for place, far in self.far.items():
            data = far & ~of_features[place]
            with_ordinary_targets = self.values[place][data & ~self.far_targets]
            far_in_both |= data & ~np.isin(self.values[place], with_ordinary_targets)

        def holds(value: float) -> bool:
            if is_code(value):  # Its rows may well lack other cells too, which proves nothing.
                return self._is_predicted(
                    value, without=np.r_[empty_terms, [*self.far]].astype(int)
                )
            return (
                bool(far_in_both[self.target == value].all())
                or self._is_predicted(value, without=empty_terms[:0])
                or self._is_in_a_long_tail(value)
            )

        return _not_borne_out(self.target, self.far_targets, holds)
