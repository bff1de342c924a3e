"""The Donoho–Tanner diagram."""

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from whyzero.arrays import Floats
from whyzero.pipeline.table import where
from whyzero.plotting.style import INK, ORANGE, SHARES, legend_below, panels, per_cent
from whyzero.solvers import COMPARED

TRIED = 1e-9  # seaborn leaves a cell of weight 0 blank, which here means that it had no trial.


def boxes(cells: DataFrame) -> Floats:
    """Each cell's corners. It reaches half-way to the next column, and half a k past its own."""
    ratios = np.unique(cells.measurement_ratio)
    edges = np.r_[0, (ratios[1:] + ratios[:-1]) / 2, 1]
    column = np.searchsorted(ratios, cells.measurement_ratio)
    left, right = edges[column], edges[column + 1]
    bottom = (cells.fewest_non_zeros - 0.5) / cells.measurements
    top = (cells.most_non_zeros + 0.5) / cells.measurements
    return np.transpose([[left, bottom], [right, bottom], [right, top], [left, top]], (2, 0, 1))


def _heat_map(axes: Axes, cells: DataFrame) -> None:
    """Each column has cells of its own heights, so they are cut at the edges of all columns."""
    corners = boxes(cells)
    across, up = (np.unique(corners[:, :, side]) for side in (0, 1))
    middles = (up[1:] + up[:-1]) / 2
    cell, row = np.nonzero((corners[:, :1, 1] < middles) & (middles < corners[:, 2:3, 1]))
    sns.histplot(
        x=cells.measurement_ratio.to_numpy()[cell],
        y=middles[row],
        weights=cells.rate.to_numpy()[cell] + TRIED,
        bins=(across, up),
        cmap=SHARES,
        vmin=0,
        vmax=1,
        rasterized=True,
        ax=axes,
    )


def recovery(cells: DataFrame, curve: DataFrame, transition: DataFrame) -> Figure:
    figure, both = panels(height=3.55, sharey=True)
    for axes, penalty in zip(both, COMPARED, strict=True):
        tried = where(cells[cells.trials > 0], penalty=penalty.name)
        _heat_map(axes, tried)
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="measurements, $m/d$", facecolor="#B5B5B5")
        axes.set_title(f"Smallest {penalty.name.upper()} norm")
    both[1].fill([], [], color="#B5B5B5", label="no trial")
    both[0].plot(curve.measurement_ratio, curve.predicted, color=INK, label="theory")
    both[0].plot(
        transition.measurement_ratio,
        transition.observed,
        "o",
        color=ORANGE,
        markeredgecolor=INK,
        markersize=7,
        label="fitted half-success point",
    )
    both[0].set_ylabel("non-zeros, $k/m$")
    per_cent(figure.colorbar(both[1].collections[0], label="trials recovered").ax.yaxis)
    legend_below(figure)
    return figure
