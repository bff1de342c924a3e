"""The Donoho–Tanner diagram."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from whyzero.arrays import Floats
from whyzero.pipeline.table import Table
from whyzero.plotting.style import INK, ORANGE, SHARES, legend_below, panels, per_cent
from whyzero.solvers import COMPARED


def boxes(cells: Table) -> Floats:
    """Each cell's corners. It reaches half-way to the next column, and half a k past its own."""
    ratios = np.unique(cells.measurement_ratio)
    edges = np.r_[0, (ratios[1:] + ratios[:-1]) / 2, 1]
    column = np.searchsorted(ratios, cells.measurement_ratio)
    left, right = edges[column], edges[column + 1]
    bottom = (cells.fewest_non_zeros - 0.5) / cells.measurements
    top = (cells.most_non_zeros + 0.5) / cells.measurements
    return np.transpose([[left, bottom], [right, bottom], [right, top], [left, top]], (2, 0, 1))


def recovery(cells: Table, curve: Table, transition: Table) -> Figure:
    figure, both = panels(height=3.55, sharey=True)
    for axes, penalty in zip(both, COMPARED, strict=True):
        tried = cells[cells.trials > 0].where(penalty=penalty.name)
        mesh = PolyCollection([*boxes(tried)], array=tried.rate, cmap=SHARES, clim=(0, 1))
        mesh.set(antialiased=False, linewidth=0, rasterized=True)
        axes.add_collection(mesh)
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
    per_cent(figure.colorbar(mesh, label="trials recovered").ax.yaxis)
    legend_below(figure)
    return figure
