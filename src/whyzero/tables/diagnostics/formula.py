"""Whether the target is only a sum of other columns, or some other exact formula of them."""

from collections.abc import Iterator, Mapping

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.models.stepwise import forward_selection
from whyzero.tables.notes import Note, note

ODD_SHARE = 0.02  # of the rows, which may break the formula, as typing errors do
MIN_ROWS_WITH_AN_ODD_ONE = 20
MAX_ROWS = 2000
EXACT = 1e-9  # what is left, as a share of the target's deviation
ROUNDED = 0.02  # what is left of a plain sum, as a share of its smallest part's deviation


def _spelled(weights: Mapping[str, float], constant: float) -> str:
    terms = [
        (weight, name if abs(weight) == 1 else f"{abs(weight):.6g} × {name}")
        for name, weight in weights.items()
    ]
    terms += [(constant, f"{abs(constant):.6g}")] if constant else []
    terms.sort(key=lambda term: term[0] < 0)
    return " ".join(f"{'+' if sign > 0 else '−'} {text}" for sign, text in terms).removeprefix("+ ")


def _most_odd(rows: int) -> int:
    return max(int(ODD_SHARE * rows), rows >= MIN_ROWS_WITH_AN_ODD_ONE)


def _fits(parts: Floats, total: Floats) -> Iterator[Floats]:
    """On all rows, and then twice on those that the fit before fitted best."""
    usual, rounding = (
        np.arange(len(total)),
        EXACT * float(np.linalg.norm(total - total.mean())) / 100,
    )
    for _ in range(3):
        own, sums = parts[usual], total[usual]
        weights = forward_selection(own - own.mean(axis=0), sums - sums.mean(), lambda _: rounding)
        yield weights
        left = total - parts @ weights
        usual = np.argsort(np.abs(left - np.median(left)))[: len(total) - _most_odd(len(total))]


def _checked(
    weights: Mapping[str, float], left: Floats, slack: float, size: float, row_numbers: Ints
) -> Note | None:
    """The formula, if what it leaves of the target is a constant in nearly all rows."""
    odd = np.abs(left - np.nanmedian(left)) > 4 * slack
    left = left[~odd & ~np.isnan(left)]
    if odd.sum() > _most_odd(len(left) + odd.sum()) or left.std() > slack:
        return None
    is_rounded, constant = left.std() > EXACT * size, float(left.mean())
    text = _spelled(weights, constant * (abs(constant) > max(slack * is_rounded, 1e-6 * size)))
    odd_rows = (
        {"odd_row": int(row_numbers[odd][0]), "more": int(odd.sum()) - 1} if odd.any() else {}
    )
    return note("formula", right_side=text, is_rounded=bool(is_rounded), **odd_rows)


def formula_of(target: Floats, columns: Mapping[str, Floats], row_numbers: Ints) -> Note | None:
    """The right side of "target = …", if there is one."""
    sample = slice(None, None, -(-len(target) // MAX_ROWS))
    filled = {name: ~np.isnan(values[sample]) for name, values in columns.items()}
    names, rows = [], np.full(len(target[sample]), True)
    # Columns are taken for as long as half of the rows are whole.
    for name in sorted(columns, key=lambda name: -filled[name].sum()):
        if 2 * (rows & filled[name]).sum() >= len(rows):
            names.append(name)
            rows &= filled[name]
    if not names:
        return None
    parts = np.column_stack([columns[name][sample][rows] for name in names])
    total = target[sample][rows]
    # A deviation that one outlier cannot blow up, or every row would pass.
    spreads = np.clip(parts, *np.quantile(parts, [ODD_SHARE, 1 - ODD_SHARE], axis=0)).std(axis=0)
    size = float(total.std())
    deviations = parts.std(axis=0)
    for fitted in _fits(parts, total):
        exact = np.where(np.abs(fitted) * deviations > 100 * EXACT * size, fitted, 0)
        plain = np.where(np.abs(np.abs(fitted) - 1) < 0.05, np.sign(fitted), 0)
        rounding = max(ROUNDED * spreads[plain != 0].min(initial=np.inf), EXACT * size)
        for weights, slack in ((plain, rounding), (exact, EXACT * size)):
            used = {names[place]: float(f"{weights[place]:.12g}") for place in weights.nonzero()[0]}
            left = target - sum(weight * columns[name] for name, weight in used.items())
            if used and (found := _checked(used, left, slack, size, row_numbers)):
                return found
    return None
