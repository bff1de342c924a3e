"""Zeros and small coefficients as the dimension grows."""

import seaborn as sns
import seaborn.objects as so
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from whyzero.pipeline.table import first, where
from whyzero.plotting.facets import faceted, series_scales
from whyzero.plotting.style import (
    COLOUR,
    GREY,
    LINE,
    SHARES,
    legend_below,
    panels,
    per_cent,
    plain_log,
    series,
)
from whyzero.solvers import COMPARED, L1, L2


def _against_dimension(axes: Axes, label: str) -> None:
    axes.set(xscale="log", xlabel="dimension $d$", ylabel=label, ylim=(-0.03, 1.03))
    plain_log(axes.xaxis)
    per_cent(axes.yaxis)


def zero_shares(zero_shares: DataFrame) -> Figure:
    l1, l2 = (where(zero_shares, penalty=penalty.name) for penalty in (L1, L2))
    curves = "L1, " + l1.family
    plot = (
        so.Plot(l1, x="dimension", color=curves)
        .add(so.Line(linewidth=0.8), y="zero_share", marker=curves)
        .add(so.Range(), ymin="zero_share_low", ymax="zero_share_high", legend=False)
        .add(so.Line(linestyle="--"), y="zero_share_limit", legend=False)
        .scale(**series_scales([*curves]))
    )
    budgets = {kind: first(l1, budget_kind=kind).budget for kind in ("fixed", "relative")}
    titles = {
        "fixed": f"Fixed budget, λ = {budgets['fixed']:g}",
        "relative": f"Relative, λ = {budgets['relative']:g}‖$w^*$‖",
    }
    figure, both = faceted(plot, "budget_kind", titles, height=3.4)
    for axes, kind in zip(both, titles, strict=True):
        highest = where(l2, budget_kind=kind).groupby("dimension").zero_share.max()
        axes.plot(highest, "x-", color=COLOUR[L2.name], label="L2, every family")
        _against_dimension(axes, "coefficients that are zero")
    if l1.zero_share_limit.notna().any():
        both[1].plot([], [], "--", color=GREY, label="theory for large $d$")
    legend_below(figure, 3)
    return figure


def small_coefficients(coefficient_sizes: DataFrame, smallest_l2: DataFrame) -> Figure:
    figure, (spread, smallest) = panels(height=3.6)
    shown = coefficient_sizes[
        (coefficient_sizes.up_to >= 1e-5) & (coefficient_sizes.cumulative > 0)
    ]
    for name, look in series(smallest_l2.family):
        for penalty in COMPARED:
            rows = where(shown, family=name, penalty=penalty.name)
            spread.plot(rows.up_to, rows.cumulative, LINE[penalty.name], color=look["color"])
        rows = where(smallest_l2, family=name)
        smallest.plot(rows.dimension, rows["median"], LINE[L2.name], **look, label=name)
    for penalty in COMPARED:
        smallest.plot([], [], LINE[penalty.name], color=GREY, label=penalty.name.upper())
    spread.set(xscale="log", yscale="log", title="At each family's largest $d$")
    spread.set(xlabel="size ÷ largest in its trial", ylabel="coefficients this small or less")
    smallest.set(xscale="log", yscale="log", title="L2's smallest coefficient")
    smallest.set(xlabel="dimension $d$", ylabel="smallest ÷ largest, median")
    for axis in (spread.xaxis, spread.yaxis, smallest.xaxis, smallest.yaxis):
        plain_log(axis)
    per_cent(spread.yaxis)
    legend_below(figure)
    return figure


def _drop_map(figure: Figure, axes: Axes, cells: DataFrame) -> None:
    shares = cells.pivot(index="centre_size", columns="curvature", values="zero_share")
    ticks = {"xticklabels": 6, "yticklabels": 6}  # at every sixth cell
    sns.heatmap(shares, vmin=0, vmax=1, cmap=SHARES, cbar=False, rasterized=True, ax=axes, **ticks)
    axes.invert_yaxis()
    axes.tick_params(labelrotation=0)
    axes.set(xlabel="curvature $H_{ii}$", ylabel="$|w^*_i|$", title="By curvature and size")
    per_cent(figure.colorbar(axes.collections[0], label="dropped").ax.yaxis)


def dropped_features(
    dropped_by_half: DataFrame, dropped_map: DataFrame, names: list[str]
) -> Figure:
    """`names` are the families whose curvatures differ."""
    # The map needs a family whose curvatures spread over its width.
    cells = where(dropped_map, family="equal-importance")
    figure, (halves, *heat) = panels(2 if len(cells) else 1, height=3.6)
    lines = {"flatter": "-", "steeper": "--"}
    for name, look in series(dropped_by_half.family):
        for half, line in lines.items() if name in names else ():
            rows = where(dropped_by_half, family=name, half=half)
            label = name if half == "flatter" else None
            halves.plot(rows.dimension, rows.zero_share, line, **look, label=label)
    for half, line in lines.items():
        halves.plot([], [], line, color=GREY, label=f"{half} half")
    _against_dimension(halves, "coefficients that L1 drops")
    halves.set_title("By curvature")
    for axes in heat:
        _drop_map(figure, axes, cells)
    legend_below(figure)
    return figure
