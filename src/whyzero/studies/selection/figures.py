"""The figures of the lasso's zeros under noise."""

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from whyzero.arrays import Floats
from whyzero.pipeline.table import groups, where
from whyzero.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    legend_below,
    panels,
    per_cent,
    plain_log,
    series,
)

MEASURES = {
    "zero_share": "Coefficients at zero",
    "found_share": "True features found",
    "false_share": "Non-zeros that are false",
    "squared_error": "Squared error",
}


def _bars(rows: DataFrame, name: str) -> Floats:
    value, low, high = (rows[name + end] for end in ("", "_low", "_high"))
    return np.asarray(np.nan_to_num([value - low, high - value]).clip(0))


def false_discoveries(
    discoveries: DataFrame,
    best: DataFrame,
    predicted: DataFrame,
    bound: DataFrame,
    rules: DataFrame,
) -> Figure:
    designs = groups(discoveries, "design")
    columns = min(len(designs), 2)
    rows = -(-len(designs) // columns)
    figure, each = panels(columns, 0.3 + 3.0 * rows, rows, sharey=True)
    for axes, (name, seen) in zip(each, designs.items(), strict=False):
        limit, curve = where(bound, design=name), where(predicted, design=name)
        is_open = ~np.isnan(limit.least_false_share)
        axes.fill_between(
            limit.found_share,
            np.where(is_open, limit.least_false_share, 1),
            color=PALE,
            linewidth=0,
            label="out of one lasso's reach",
        )
        axes.plot(
            curve.predicted_found_share,
            curve.predicted_false_share,
            color=GREY,
            label="state evolution",
        )
        axes.plot(
            seen.found_share,
            seen.false_share,
            "o",
            color=BLUE,
            label="simulated, at each α",
            clip_on=False,
        )
        marked = [(where(best, design=name), "*", ORANGE, 14, "the α that predicts best")]
        if len(rules):
            marked.append(
                (
                    where(rules, design=name, rule="kept"),
                    "D",
                    GREEN,
                    7,
                    "“kept” by the table command",
                )
            )
        for row, marker, colour, size, label in marked:
            axes.errorbar(
                row.found_share,
                row.false_share,
                _bars(row, "false_share"),
                _bars(row, "found_share"),
                marker,
                color=colour,
                markersize=size,
                markeredgecolor=INK,
                label=label,
                clip_on=False,
                zorder=4,
            )
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="true features found", title=name[:30])
        per_cent(axes.xaxis)
        per_cent(axes.yaxis)
    for axes in each[::columns]:
        axes.set_ylabel("non-zeros that are false")
    for axes in each[len(designs) :]:
        axes.set_axis_off()
    legend_below(figure, 2)
    return figure


def noisy_shares(discoveries: DataFrame, predicted: DataFrame) -> Figure:
    figure, each = panels(2, 5.2, 2, sharex=True)
    for axes, (measure, title) in zip(each, MEASURES.items(), strict=True):
        for name, look in series(discoveries.design):
            seen, curve = where(discoveries, design=name), where(predicted, design=name)
            axes.plot(
                curve.alpha,
                curve[f"predicted_{measure}"],
                color=look["color"],
                linewidth=1.2,
            )
            axes.errorbar(
                seen.alpha,
                seen[measure],
                _bars(seen, measure),
                linestyle="",
                label=name,
                clip_on=False,
                **look,
            )
        axes.set(xscale="log", title=title, ylim=(0, None if measure == "squared_error" else 1))
        plain_log(axes.xaxis)
        if measure != "squared_error":
            per_cent(axes.yaxis)
    for axes in each[2:]:
        axes.set_xlabel("α")
    each[0].plot([], [], color=GREY, linewidth=1.2, label="state evolution")
    legend_below(figure)
    return figure
