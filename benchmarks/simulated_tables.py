"""Tables whose truth is known. Each gives the table and the columns whose verdict is counted."""

from functools import partial

import numpy as np
import pandas as pd


def many_levels(rng, effect):
    """100 to 600 rows, with 4 to 15 for each level. Half the tables have a few common levels."""
    rows = int(rng.integers(100, 601))
    count = max(11, rows // int(rng.integers(4, 16)))
    shares = 1 / np.arange(1, count + 1) if rng.random() < 0.5 else np.ones(count)
    codes = rng.choice(count, rows, p=shares / shares.sum())
    table = pd.DataFrame(rng.standard_normal((rows, 3))).add_prefix("x")
    noise = rng.standard_normal(rows) if rng.random() < 0.5 else rng.exponential(size=rows)
    y = table.x0 + 0.5 * table.x1 + effect * rng.standard_normal(count)[codes] + noise
    return table.assign(clerk=[f"c{code}" for code in codes], y=y), ["clerk"]


def walks(rng, effect, rows=300, drift=0.0):
    """Eight random walks, and a ninth as the target, to which the first may be added."""
    steps = (drift + rng.standard_normal((rows, 9))).cumsum(axis=0)
    table = pd.DataFrame(steps[:, :8]).add_prefix("walk")
    counted = ["walk0"] if effect else [*table]
    dates = pd.date_range("2020-01-01", periods=rows)
    return table.assign(date=dates, y=steps[:, 8] + effect * steps[:, 0]), counted


def panel(rng, effect, count=8, days=40):
    """Shops with walks of their own, in no order."""
    shops = [walks(rng, effect, days) for _ in range(count)]
    table = pd.concat(each.assign(shop=f"shop {i}") for i, (each, _) in enumerate(shops))
    return table.sample(frac=1, random_state=rng), shops[0][1]


def outlier(rng, effect):
    """One cell of x0 is 10 to 10,000 deviations out. The verdict that counts is that of x1."""
    rows = int(rng.integers(50, 301))
    table = pd.DataFrame(rng.standard_normal((rows, 4))).add_prefix("x")
    table["y"] = 2 * table.x0 + effect * table.x1 + rng.standard_normal(rows)
    table.loc[rng.integers(rows), "x0"] = 10 ** rng.uniform(1, 4)
    return table, ["x1"]


KINDS = {
    "a column of many levels": many_levels,
    "eight random walks": walks,
    "eight walks that all drift upwards": partial(walks, drift=0.5),
    "walks in 8 shops, of 40 days": panel,
    "walks in 40 shops, of 8 days": partial(panel, count=40, days=8),
    "a column beside an outlier": outlier,
}
