"""Whether the target is only a sum of other columns, or some other exact formula of them."""

from collections.abc import Mapping

import numpy as np

from whyzero.arrays import Floats

MOST_ROWS, MOST_PARTS = 2000, 60
LEAST_SPARE_ROWS = 6  # beyond twice the parts, so that an exact fit is no accident
EXACT = 1e-9  # what is left, as a share of the target's deviation
ROUNDED = 0.02  # what is left of a plain sum, as a share of its smallest part's deviation


def _greedy_weights(parts: Floats, total: Floats) -> Floats:
    """Least squares on one column after another, each the best for what is still unexplained."""
    lengths = np.linalg.norm(parts, axis=0)
    free, left, chosen = parts / np.where(lengths > 0, lengths, np.inf), total.copy(), []
    for _ in range(min(MOST_PARTS, (len(total) - LEAST_SPARE_ROWS) // 2)):
        room = np.linalg.norm(free, axis=0)
        gains = np.abs(left @ free) / np.where(room > 1e-7, room, np.inf)
        if gains.max() <= EXACT * np.linalg.norm(total) / 100:
            break
        chosen.append(int(gains.argmax()))
        direction = free[:, chosen[-1]] / room[chosen[-1]]
        left -= direction * (direction @ left)
        free -= np.outer(direction, direction @ free)
    weights = np.zeros(parts.shape[1])
    weights[chosen] = (
        np.linalg.lstsq(parts[:, chosen] / lengths[chosen], total)[0] / lengths[chosen]
    )
    return weights


def _spelled(weights: Mapping[str, float], constant: float) -> str:
    terms = [
        (weight, name if abs(weight) == 1 else f"{abs(weight):.6g} × {name}")
        for name, weight in weights.items()
    ]
    terms = sorted(terms, key=lambda term: term[0] < 0) + (
        [(constant, f"{abs(constant):.6g}")] if constant else []
    )
    return " ".join(f"{'+' if sign > 0 else '−'} {text}" for sign, text in terms).removeprefix("+ ")


def formula_of(target: Floats, columns: Mapping[str, Floats]) -> str:
    """The right side of "target = …", or nothing."""
    sample = slice(None, None, -(-len(target) // MOST_ROWS))
    filled = {name: ~np.isnan(values[sample]) for name, values in columns.items()}
    names, rows = [], np.full(len(target[sample]), True)
    for name in sorted(
        columns, key=lambda name: -filled[name].sum()
    ):  # while half the rows are whole
        if 2 * (rows & filled[name]).sum() >= len(rows):
            names.append(name)
            rows &= filled[name]
    if not names:
        return ""
    parts, total = (
        np.column_stack([columns[name][sample][rows] for name in names]),
        target[sample][rows],
    )
    fitted = _greedy_weights(parts - parts.mean(axis=0), total - total.mean())
    spreads = parts.std(axis=0)
    exact = np.where(np.abs(fitted) * spreads > 100 * EXACT * total.std(), fitted, 0)
    plain = np.where(np.abs(np.abs(fitted) - 1) < 0.05, np.sign(fitted), 0)
    for weights, slack in (
        (plain, ROUNDED * spreads[plain != 0].min(initial=np.inf)),
        (exact, EXACT * total.std()),
    ):
        if not weights.any():
            continue
        used = {
            name: float(f"{weight:.12g}")
            for name, weight in zip(names, weights, strict=True)
            if weight
        }
        left = target - sum(weight * columns[name] for name, weight in used.items())
        if np.nanstd(left) <= slack:
            constant = float(np.nanmean(left))
            is_rounded = np.nanstd(left) > EXACT * total.std()
            text = _spelled(
                used, constant if abs(constant) > max(slack * is_rounded, 1e-6 * total.std()) else 0
            )
            return f"{text}, but for rounding" if is_rounded else text
    return ""
