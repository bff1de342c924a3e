"""The centres of the first trials, coloured by whether the optimum has a zero."""

import textwrap

import numpy as np
from matplotlib.figure import Figure

from whyzero.pipeline.table import Table
from whyzero.plotting.plane import draw_ball, draw_cones, square_frame
from whyzero.plotting.style import BLUE, INK, ORANGE, RED, legend_below, panels
from whyzero.scenarios.cones import share_their_cones
from whyzero.scenarios.scenario import hessians
from whyzero.solvers import COMPARED
from whyzero.studies.plane.measure import NEAR_MISSES

TURNS = 5
LIGHT_BLUE = "#A3DAF7"  # well apart from a zero, even in a small dot


def scatter(points: Table, name: str, method: str, budget: float) -> Figure:
    figure, both = panels(height=3.95)
    points = points.where(scenario=name)
    centres = np.array([points.w0, points.h0])
    low, high = min(centres.min(), -budget), max(centres.max(), budget)
    near, fairly_near = (share * budget**2 for share in NEAR_MISSES)
    bands = {
        "zero on the grid" if method == "grid" else "exactly zero": BLUE,
        f"non-zero, $|wh|$ < {near:.3g}": LIGHT_BLUE,
        f"non-zero, $|wh|$ < {fairly_near:.3g}": ORANGE,
        "other non-zero": RED,
    }
    for label, colour in bands.items():
        both[0].plot([], [], "o", color=colour, label=label)
    dot = 2.3 if np.ptp(centres, axis=1).all() else 6  # A fixed centre puts dots on each other.
    for axes, penalty in zip(both, COMPARED, strict=True):
        trials = points.where(penalty=penalty.name)
        band = np.where(
            trials.columns[method] == 1, 0, 1 + np.digitize(trials.dist, [near, fairly_near])
        )
        # The colours take turns, so that none covers the others. `scatter` would be far slower.
        for turn in np.array_split(np.arange(len(trials)), TURNS):
            for index, colour in enumerate(bands.values()):
                own = turn[band[turn] == index]
                axes.plot(
                    trials.w0[own],
                    trials.h0[own],
                    "o",
                    color=colour,
                    markersize=dot,
                    mew=0,
                    zorder=0.5,
                )
        axes.set_rasterization_zorder(0.6)
        draw_ball(axes, penalty, budget)
        square_frame(axes, low - (high - low) / 50, high + (high - low) / 50, ("$w_0$", "$h_0$"))
        axes.set_title(
            f"{penalty.name.upper()}: {trials.columns[method].mean():.1%} of {len(trials):,}"
        )
    shapes = hessians(np.array([points.a, points.b, points.c], dtype=float))
    if share_their_cones(shapes):
        draw_cones(
            both[0],
            shapes[0],
            budget,
            high - low,
            fill=False,
            color=INK,
            linewidth=1.4,
            label="predicted cones",
        )
    counted = "counted on the grid" if method == "grid" else "solved exactly"
    figure.suptitle(textwrap.fill(f"{name}, {counted}", 62))
    legend_below(figure)
    return figure
