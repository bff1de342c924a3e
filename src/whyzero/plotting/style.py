"""The one look of all figures."""

import logging
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from threading import RLock
from typing import Any

import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from whyzero.plotting.fonts import CHINESE, CHINESE_FILE, WIDE
from whyzero.plotting.numbers import number

# Okabe and Ito's colours, with a darker red, stay apart under the common kinds of colour blindness.
BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
ORANGE, VERMILLION, PINK = "#E69F00", "#D55E00", "#CC79A7"
RED, INK, GREY, PALE = "#B2182B", "#222222", "#767676", "#DDDDDD"
# By a penalty's name.
COLOUR = {"l1": BLUE, "l2": VERMILLION}
LINE = {"l1": "-", "l2": "--"}
SERIES = (GREEN, PINK, INK, ORANGE, SKY, RED, GREY)
MARKERS = "os^Dv"
SHARES = sns.blend_palette(["#F1F4F8", BLUE], as_cmap=True)
WIDTH, PHONE_WIDTH = 7.2, 4.3  # inches
LEGEND_LETTERS, LEGEND_ROW = 88, 0.23  # across the figure, and the height in inches

# For the characters of a user's names that the shipped font lacks.
CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")
font_manager.fontManager.addfont(CHINESE_FILE)
_installed = set(font_manager.get_font_names())
# Matplotlib's settings belong to the whole process, so only one thread can draw at a time.
_drawing = RLock()
STYLE: dict[Any, Any] = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("notebook", font_scale=0.95),
    "font.family": [
        "DejaVu Sans",
        CHINESE,
        *(font for font in CHINESE_FONTS if font in _installed),
    ],
    "font.sans-serif": ["DejaVu Sans"],  # seaborn prefers Arial, which only some machines have.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,  # Left open, it is searched for in every drawing.
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "lines.markersize": 5,
    "patch.force_edgecolor": False,  # seaborn would outline every band and cone in white.
    "legend.frameon": False,
    "legend.fontsize": 10,
    "savefig.dpi": 160,
    "pdf.fonttype": 42,
    "svg.hashsalt": "whyzero",
}


def _is_not_about_bold(record: logging.LogRecord) -> bool:
    """The Chinese font has none, of which Matplotlib would warn at every title."""
    return "font weight" not in record.msg


@contextmanager
def our_style(width: float, keeps_text: bool) -> Iterator[None]:
    """A user's own settings must not change a result, nor ours the user's other figures."""
    changes: dict[Any, Any] = {"figure.figsize": (width, 1)}
    if keeps_text:
        changes |= {"svg.fonttype": "none", "font.family": ["DejaVu Sans", CHINESE, "sans-serif"]}
    font_log = logging.getLogger(font_manager.__name__)
    with _drawing, mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE | changes)
        font_log.addFilter(_is_not_about_bold)
        try:
            yield
        finally:
            font_log.removeFilter(_is_not_about_bold)


def is_for_phones() -> bool:
    return bool(mpl.rcParams["figure.figsize"][0] == PHONE_WIDTH)


def blank_figure(columns: int, height: float) -> Figure:
    """With room for a row of panels. On a phone, they lie one under another."""
    if is_for_phones():
        size = PHONE_WIDTH, columns * height * (0.85 if columns > 1 else 1)
        return Figure(figsize=size, layout="constrained")
    return Figure(figsize=(WIDTH, height), layout="constrained")


def _stacked(
    columns: int, height: float, rows: int, options: dict[str, Any]
) -> tuple[Figure, list[Axes]]:
    """One column under another. A grid of small panels is only turned."""
    if rows > 1 and columns > 2:
        figure = Figure(figsize=(PHONE_WIDTH, height * columns / rows), layout="constrained")
        return figure, list(figure.subplots(columns, rows, squeeze=False, **options).T.flat)
    figure = blank_figure(columns, height)
    ratios = options.get("height_ratios", [1] * rows) * columns
    stack = figure.subplots(
        rows * columns, squeeze=False, height_ratios=ratios, sharey=options.get("sharey", False)
    )
    grid = stack.reshape(columns, rows).T
    for column in (
        grid.T if options.get("sharex") == "col" else [grid.ravel()] * ("sharex" in options)
    ):
        for axes in column[:-1]:
            axes.sharex(column[-1])
    return figure, list(grid.flat)


def panels(
    columns: int = 2, height: float = 3.5, rows: int = 1, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Row by row, as they lie on a wide screen."""
    if is_for_phones():
        return _stacked(columns, height, rows, options)
    figure = blank_figure(columns, height)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def _is_alone_in_its_row(axes: Axes) -> bool:
    return bool((grid := axes.get_gridspec()) and grid.ncols == 1)


def repeat_shared_labels(figure: Figure) -> None:
    """Side by side, panels that share an axis need its label only once. Stacked, each does."""
    for axes in (axes for axes in figure.axes if axes.axison and _is_alone_in_its_row(axes)):
        for name, shared in (("x", axes.get_shared_x_axes()), ("y", axes.get_shared_y_axes())):
            labels = (
                getattr(each, f"get_{name}label")() for each in [axes, *shared.get_siblings(axes)]
            )
            axes.set(**{f"{name}label": next(filter(None, labels), "")})


def series(names: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each distinct name with its own colour and marker."""
    for name, colour, marker in zip(dict.fromkeys(names), cycle(SERIES), cycle(MARKERS)):
        yield name, {"color": colour, "marker": marker}


def legend_below(figure: Figure, columns: int = 3) -> None:
    """Long labels get fewer columns, and the figure grows so that its panels keep their size."""
    entries: dict[str, Any] = {}
    while figure.legends:  # seaborn's, which lies at the side
        legend = figure.legends.pop()
        entries.update(zip(map(Text.get_text, legend.texts), legend.legend_handles, strict=True))
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))

    def letters(count: int) -> int:
        by_column = np.array_split([len(WIDE.sub("xx", label)) for label in entries], count)
        return sum(each.max() + 8 for each in by_column if len(each))

    room = int(LEGEND_LETTERS * figure.get_figwidth() / WIDTH)
    while columns > 1 and letters(columns) > room:
        columns -= 1
    labels = [textwrap.fill(label, room - 12) for label in entries]
    rows = -(-len(entries) // columns) + sum(label.count("\n") for label in labels)
    figure.set_figheight(figure.get_figheight() + LEGEND_ROW * rows)
    place: Any = "outside lower center"  # Matplotlib's type hints lack this one.
    figure.legend(entries.values(), labels, loc=place, ncols=columns)


def per_cent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{number(100 * share, 6)}%"))


class _Decades(LogLocator):
    """Powers of ten, and 2 and 5 times those if there would be under two."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, high = sorted((vmin, vmax))
        ticks = super().tick_values(low, high)
        is_bare = sum(low <= tick <= high for tick in ticks) < 2
        return LogLocator(subs=(1, 2, 5)).tick_values(low, high) if is_bare else ticks


def plain_log(axis: Axis) -> None:
    if type(locator := axis.get_major_locator()) is LogLocator:
        axis.set_major_locator(_Decades(numticks=locator.numticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value, 6)))
    axis.set_minor_locator(NullLocator())
