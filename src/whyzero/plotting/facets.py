"""seaborn's faceted plots, on a figure of our own, since `FacetGrid` would draw through pyplot."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import seaborn.objects as so
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whyzero.plotting.style import blank_figure, is_for_phones, series


def series_scales(names: Sequence[str]) -> dict[str, Any]:
    """For `Plot.scale`: the colours and markers that `series` gives these names."""
    looks = dict(series(names))
    return {
        key: so.Nominal({name: look[key] for name, look in looks.items()}, order=[*looks])
        for key in ("color", "marker")
    }


def faceted(
    plot: so.Plot, column: str, titles: Mapping[Any, str], height: float, share_y: bool = True
) -> tuple[Figure, list[Axes]]:
    """A panel for each value of the column that has a title: in a row, or stacked for phones."""
    figure, direction = blank_figure(len(titles), height), "row" if is_for_phones() else "col"
    plot = plot.facet(**{direction: column}, order=[*titles]).share(x=False, y=share_y)
    # A plot has its own theme, and would otherwise ignore ours.
    theme = {key: mpl.rcParams[key] for key in so.Plot.config.theme}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The copy keyword")  # seaborn 0.13 under pandas 3
        plot.theme(theme).on(figure).plot()
    for axes, title in zip(figure.axes, titles.values(), strict=True):
        axes.set_title(title)
        axes.xaxis.label.set_visible(True)
    return figure, figure.axes
