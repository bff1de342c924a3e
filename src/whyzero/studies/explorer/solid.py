"""The L1 ball in three dimensions, and the centres that land on a vertex, an edge and a face."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from whyzero.arrays import Floats
from whyzero.pipeline.table import records
from whyzero.plotting.plane import CENTRE
from whyzero.plotting.style import BLUE, GREY, INK, ORANGE, legend_below, panels

TURN, TILT = np.radians(27), np.radians(17)
# The screen's right, its up, and the direction to the eye.
RIGHT = np.array([-np.sin(TURN), np.cos(TURN), 0])
EYE = np.array([np.cos(TURN) * np.cos(TILT), np.sin(TURN) * np.cos(TILT), np.sin(TILT)])
SCREEN = np.array([RIGHT, np.cross(EYE, RIGHT)])
TITLES = ("A face: no zero", "An edge: one zero", "A vertex: two zeros")
REACH = 0.62  # of a cone, as a share of the budget


def _flat(points: object) -> Floats:
    return np.asarray(SCREEN @ np.transpose(np.asarray(points)))


def _draw_octahedron(axes: Axes, marked: Floats) -> None:
    """With the vertex, edge or face of these signs picked out."""
    for signs in product((-1, 1), repeat=3):
        corners = _flat(np.diag(signs)[[0, 1, 2, 0]])
        if (facing := np.dot(signs, EYE)) > 0:
            axes.fill(*corners, facecolor=str(0.8 + 0.11 * facing), edgecolor=GREY, linewidth=0.9)
        else:
            axes.plot(*corners, ":", color=GREY, linewidth=0.6, zorder=1.5)
    part = _flat(np.diag(marked)[marked != 0])
    axes.fill(*part, facecolor=(ORANGE, 0.35), edgecolor=ORANGE, linewidth=3, zorder=2)


def _draw_axes(axes: Axes) -> None:
    for number, tip in enumerate(np.eye(3), 1):
        axes.plot(*_flat([tip, 1.3 * tip]), color=INK, linewidth=0.7, zorder=1.6)
        x, y = _flat(1.3 * tip)
        axes.text(x, y + (0.08 if tip[2] else -0.14), f"$w_{number}$", ha="center", va="center")


def _draw_cone(axes: Axes, optimum: Floats) -> None:
    """Its rays are the normals of the faces that meet at the optimum."""
    is_zero, tips = optimum == 0, []
    for signs in [(-1, -1), (-1, 1), (1, 1), (1, -1)][: 2 ** is_zero.sum()]:
        normal = np.sign(optimum)
        normal[is_zero] = signs[2 - is_zero.sum() :]
        tips.append(optimum + (REACH if is_zero.any() else 2 * REACH) * normal)
    for tip, other in zip(tips, [*tips[1:], tips[0]], strict=True):
        axes.fill(
            *_flat([optimum, tip, other]),
            facecolor=(BLUE, 0.17),
            edgecolor=(BLUE, 0.4),
            linewidth=0.6,
            zorder=3,
        )
        axes.plot(
            *_flat([optimum, tip]),
            color=BLUE,
            linewidth=1.8,
            zorder=3,
        )


def solid_ball(solid: DataFrame) -> Figure:
    figure, row = panels(3, height=3.45)
    for axes, case in zip(row, records(solid), strict=True):
        centre = np.array([case.centre_1, case.centre_2, case.centre_3]) / case.budget
        optimum = np.array([case.optimum_1, case.optimum_2, case.optimum_3]) / case.budget
        _draw_octahedron(axes, np.sign(optimum))
        if axes is row[0]:
            _draw_axes(axes)
        _draw_cone(axes, optimum)
        spelled = ", ".join(f"{each:.3g}" for each in optimum * case.budget)
        axes.text(0, -1.2, f"({spelled})", ha="center", va="center")
        axes.plot(*_flat(centre), **CENTRE, zorder=5)
        axes.plot(
            *_flat(optimum), "o", color=ORANGE, mec=INK, markersize=7, zorder=5, label="optimum"
        )
        axes.set(xlim=(-1.35, 1.35), ylim=(-1.35, 1.85), aspect="equal")
        axes.set_title(TITLES[case.zeros], loc="center")
        axes.set_axis_off()
    row[0].fill([], [], facecolor=(BLUE, 0.3), edgecolor=BLUE, label="centres with this optimum")
    legend_below(figure)
    return figure
