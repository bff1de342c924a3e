"""The explorer as it opens, for print."""

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from whyzero.pipeline.table import records
from whyzero.plotting.plane import CENTRE, draw_zero_region, plane_loss
from whyzero.plotting.style import INK, ORANGE, legend_below, panels
from whyzero.solvers import as_penalty


def explorer(example: DataFrame) -> Figure:
    figure, both = panels(height=3.85)
    for axes, loss in zip(both, records(example), strict=True):
        draw_zero_region(axes, loss, as_penalty(loss.penalty))
        w, h = np.meshgrid(*[np.linspace(-loss.half_width, loss.half_width, 300)] * 2)
        axes.contour(w, h, plane_loss(loss, w, h), [plane_loss(loss, loss.w, loss.h)], colors=INK)
        axes.plot(loss.w0, loss.h0, **CENTRE)
        axes.plot(loss.w, loss.h, "o", color=ORANGE, mec=INK, markersize=7, label="optimum")
        axes.set_title(f"{loss.penalty.upper()}: optimum ({loss.w:.2f}, {loss.h:.2f})")
    legend_below(figure)
    return figure
