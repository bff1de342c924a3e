"""Zeros and small coefficients as the dimension grows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whyzero.pipeline.table import Table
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


def zero_shares(zero_shares: Table) -> Figure:
    figure, both = panels(height=3.4, sharey=True)
    titles = {"fixed": "Fixed budget, λ = {:g}", "relative": "Relative, λ = {:g}‖$w^*$‖"}
    for axes, (kind, title) in zip(both, titles.items(), strict=True):
        rows = zero_shares.where(budget_kind=kind)
        for name, look in series(rows.family):
            own = rows.where(family=name, penalty=L1.name)
            axes.plot(own.dimension, own.zero_share, linewidth=0.8, **look, label=f"L1, {name}")
            axes.vlines(own.dimension, own.zero_share_low, own.zero_share_high, color=look["color"])
            axes.plot(own.dimension, own.zero_share_limit, "--", color=look["color"], zorder=5)
        by_size = sorted(rows.where(penalty=L2.name).groups("dimension").items())
        highest = [(size, same.zero_share.max()) for size, same in by_size]
        axes.plot(*np.transpose(highest), "x-", color=COLOUR[L2.name], label="L2, every family")
        axes.set_title(title.format(rows.budget[0]))
        _against_dimension(axes, "")
    if np.isfinite(zero_shares.where(penalty=L1.name).zero_share_limit).any():
        both[1].plot([], [], "--", color=GREY, label="theory for large $d$")
    both[0].set_ylabel("coefficients that are zero")
    legend_below(figure, 3)
    return figure


def small_coefficients(coefficient_sizes: Table, smallest_l2: Table) -> Figure:
    figure, (spread, smallest) = panels(height=3.6)
    shown = coefficient_sizes[
        (coefficient_sizes.up_to >= 1e-5) & (coefficient_sizes.cumulative > 0)
    ]
    for name, look in series(smallest_l2.family):
        for penalty in COMPARED:
            rows = shown.where(family=name, penalty=penalty.name)
            spread.plot(rows.up_to, rows.cumulative, LINE[penalty.name], color=look["color"])
        rows = smallest_l2.where(family=name)
        smallest.plot(rows.dimension, rows.median, LINE[L2.name], **look, label=name)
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


def _drop_map(figure: Figure, axes: Axes, cells: Table) -> None:
    (across, columns), (up, rows) = (
        np.unique(values, return_inverse=True) for values in (cells.curvature, cells.centre_size)
    )
    shares = np.full((len(up), len(across)), np.nan)
    shares[rows, columns] = cells.zero_share
    mesh = axes.pcolormesh(across, up, shares, cmap=SHARES, vmin=0, vmax=1, rasterized=True)
    axes.set(xlabel="curvature $H_{ii}$", ylabel="$|w^*_i|$", title="By curvature and size")
    per_cent(figure.colorbar(mesh, label="dropped").ax.yaxis)


def dropped_features(dropped_by_half: Table, dropped_map: Table, names: list[str]) -> Figure:
    """`names` are the families whose curvatures differ."""
    # The map needs a family whose curvatures spread over its width.
    cells = dropped_map.where(family="equal-importance")
    figure, (halves, *heat) = panels(2 if len(cells) else 1, height=3.6)
    lines = {"flatter": "-", "steeper": "--"}
    for name, look in series(dropped_by_half.family):
        for half, line in lines.items() if name in names else ():
            rows = dropped_by_half.where(family=name, half=half)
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
