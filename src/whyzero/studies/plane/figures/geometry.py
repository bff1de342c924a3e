"""One loss in the plane, and the two balls."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from whyzero.pipeline.table import first
from whyzero.plotting.plane import (
    BALL_NAME,
    CENTRE,
    draw_ball,
    plane_loss,
    square_frame,
)
from whyzero.plotting.style import (
    BLUE,
    COLOUR,
    GREY,
    INK,
    ORANGE,
    RED,
    SKY,
    legend_below,
    panels,
)
from whyzero.scenarios.scenario import Scenario
from whyzero.solvers import COMPARED, Penalty


def loss_surface(example: DataFrame) -> Figure:
    loss = first(example)
    reach = 5 * loss.budget
    w, h = np.meshgrid(*[np.linspace(-reach, reach, 61)] * 2)
    values = plane_loss(loss, w, h)
    figure, (place, flat) = panels(height=3.5)
    solid: Any = figure.add_subplot(place.get_subplotspec(), projection="3d")
    place.remove()
    solid.plot_surface(w, h, values, cmap="GnBu", alpha=0.85, linewidth=0, rasterized=True)
    levels = values.max() * np.linspace(0.08, 0.95, 9) ** 2
    solid.contour(w, h, values, levels, offset=0, colors=GREY, linewidths=0.6)
    solid.set(xlabel="$w$", ylabel="$h$", title="The loss as a surface")
    solid.set_box_aspect(None, zoom=0.9)
    solid.locator_params(nbins=3)
    flat.contourf(w, h, values, [0, *levels, values.max()], cmap="GnBu", alpha=0.85)
    flat.plot(loss.w0, loss.h0, **CENTRE)
    flat.annotate("$(w_0, h_0)$", (loss.w0, loss.h0), (7, 4), textcoords="offset points")
    square_frame(flat, -reach, reach)
    flat.set_title("Its contours")
    return figure


def allowed_centres(rejections: DataFrame, scenario: Scenario, budget: float) -> Figure:
    figure, both = panels(height=3.75)
    (left, right), (bottom, top) = (
        values.quantile([0, 1] if values.has_ends else [0.005, 0.995]) for values in scenario.centre
    )
    # A centre that is fixed in one direction or both is drawn as a thick line or a dot.
    outline = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
    for axes, penalty in zip(both, COMPARED, strict=True):
        if scenario.centre.has_density:
            axes.fill(*outline, color=SKY, alpha=0.45, label="centres are drawn here")
        else:
            axes.plot(*outline, "o-", color=SKY, linewidth=5, label="centres are drawn here")
        draw_ball(axes, penalty, budget, label="and rejected in the ball")
        ends = 1.1 * min(left, bottom, -budget), 1.1 * max(right, top, budget)
        square_frame(axes, *ends, ("$w_0$", "$h_0$"))
        row = first(rejections, scenario=scenario.name, penalty=penalty.name)
        inside = row.inside_ball / (row.inside_ball + row.accepted)
        axes.set_title(f"{penalty.name.upper()}: {inside:.1%} fall inside")
    legend_below(figure)
    return figure


def close_up(example: DataFrame, penalty: Penalty) -> Figure:
    loss, colour = first(example, penalty=penalty.name), COLOUR[penalty.name]
    budget, optimum = loss.budget, np.array([loss.w, loss.h], dtype=float)
    figure, (plane, along) = panels(height=3.55)
    w, h = np.meshgrid(*[np.linspace(-1.6 * budget, 3.0 * budget, 200)] * 2)
    values, lowest = plane_loss(loss, w, h), float(plane_loss(loss, *optimum))
    plane.contour(
        w, h, values, lowest * np.array([0.1, 0.45, 1.7, 2.7]), colors="#BBBBBB", linewidths=0.7
    )
    plane.contour(w, h, values, [lowest], colors=INK, linewidths=1.3, linestyles="dashed")
    plane.plot([], [], "--", color=INK, label="contour through the optimum")
    draw_ball(plane, penalty, budget, facecolor=(colour, 0.15), edgecolor=colour)
    plane.plot(loss.w0, loss.h0, **CENTRE)
    square_frame(plane, -1.3 * budget, 1.9 * budget)
    plane.set(ylim=(-0.4 * budget, 2.8 * budget), title=BALL_NAME[penalty])

    boundary = penalty.outline(budget)[:, 90:271]
    along.plot(boundary[0], plane_loss(loss, *boundary), color=colour)
    along.axhline(lowest, color=INK, linestyle="--", linewidth=1)
    along.axvline(0, color="#DDDDDD", linewidth=0.8, zorder=0)
    along.locator_params("x", nbins=4)
    along.set(xlabel="$w$ on the boundary", ylabel="loss", title="Loss along the boundary")
    neighbours = boundary[
        :,
        [
            np.abs(boundary[0] - optimum[0] - step * budget).argmin()
            for step in (-0.36, -0.18, 0.18, 0.36)
        ],
    ]
    label = f"optimum ({optimum[0]:.3g}, {optimum[1]:.3g})"
    for points, colour, marker, text in (
        (neighbours, ORANGE, "s", "neighbours: a higher loss"),
        (optimum, BLUE if optimum[0] == 0 else RED, "o", label),
    ):
        look: dict[str, Any] = {
            "color": colour,
            "marker": marker,
            "markersize": 7,
            "linestyle": "",
            "zorder": 5,
        }
        plane.plot(*points, **look, label=text)
        along.plot(points[0], plane_loss(loss, *points), **look)
    legend_below(figure, 2)
    return figure
