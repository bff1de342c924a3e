"""The one look of all figures."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

# Okabe and Ito's colours, with a darker red, stay apart under the common kinds of colour blindness.
BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
ORANGE, VERMILLION, PINK = "#E69F00", "#D55E00", "#CC79A7"
RED, INK, GREY, PALE = "#B2182B", "#222222", "#767676", "#DDDDDD"
# By a penalty's name.
COLOUR = {"l1": BLUE, "l2": VERMILLION}
LINE = {"l1": "-", "l2": "--"}
SERIES = (GREEN, PINK, INK, ORANGE, SKY, RED, GREY)
MARKERS = "os^Dv"
SHARES = LinearSegmentedColormap.from_list("shares", ["#F1F4F8", BLUE])
WIDTH = 7.2  # inches
LEGEND_LETTERS, LEGEND_ROW = 88, 0.23  # across the figure, and the height in inches

CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "PingFang SC",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
)
_installed = set(font_manager.get_font_names())
STYLE: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", *(font for font in CHINESE_FONTS if font in _installed)],
    "font.size": 11.4,
    "text.color": INK,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,  # Left open, it is searched for in every drawing.
    "axes.titlesize": 11.4,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "xtick.labelsize": 10.5,
    "ytick.labelsize": 10.5,
    "xtick.major.size": 5,
    "ytick.major.size": 5,
    "lines.markersize": 5,
    "lines.solid_capstyle": "round",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "savefig.dpi": 160,
    "pdf.fonttype": 42,
    "svg.hashsalt": "whyzero",
}


@contextmanager
def our_style(changes: dict[Any, Any]) -> Iterator[None]:
    """A user's own settings must not change a result, nor ours the user's other figures."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE | changes)
        yield


def panels(
    columns: int = 2, height: float = 3.5, rows: int = 1, **options: Any
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def series(names: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each distinct name with its own colour and marker."""
    for name, colour, marker in zip(dict.fromkeys(names), cycle(SERIES), cycle(MARKERS)):
        yield name, {"color": colour, "marker": marker}


def legend_below(figure: Figure, columns: int = 3) -> None:
    """Long labels get fewer columns, and the figure grows so that its panels keep their size."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))

    def letters(count: int) -> int:
        rows, lengths = -(-len(entries) // count), [*map(len, entries)]
        return sum(max(lengths[i : i + rows]) + 8 for i in range(0, len(lengths), rows))

    while columns > 1 and letters(columns) > LEGEND_LETTERS:
        columns -= 1
    figure.set_figheight(figure.get_figheight() + LEGEND_ROW * -(-len(entries) // columns))
    place: Any = "outside lower center"  # Matplotlib's type hints lack this one.
    figure.legend(entries.values(), entries.keys(), loc=place, ncols=columns)


def per_cent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.6g}%"))


def plain_log(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())
