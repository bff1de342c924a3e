"""Draw a declared figure from its tables, in its language, and save it."""

import io
import warnings
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.files import USERS_NAMES, whole_file
from whyzero.pipeline.phrases import ENGLISH, Phrases
from whyzero.pipeline.table import parse_table
from whyzero.plotting.fonts import CHINESE, WIDE, font_face
from whyzero.plotting.style import PHONE_WIDTH, WIDTH, our_style, repeat_shared_labels

# With no date in them, equal data give equal bytes.
OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    # Over 2,000 pixels, for slides. Run lengths are the quickest way to compress a plot.
    "png": {"dpi": 280, "pil_kwargs": {"compress_level": 1, "compress_type": zlib.Z_RLE}},
    "webp": {"dpi": 160, "pil_kwargs": {"quality": 50, "method": 2}},
}

_parsed = lru_cache(maxsize=4)(parse_table)  # Several figures, each drawn twice, share a table.


def _embed_glyphs_only() -> None:
    """A PDF places every glyph itself. Cutting down a font's rules for that is slow."""
    from fontTools import subset

    getattr(subset.Options, "_drop_tables_default", []).extend(
        ["GDEF", "GPOS", "GSUB", "MATH", "kern"]
    )


def _translate(figure: Figure, phrases: Phrases, names: Collection[str]) -> None:
    def said(text: str) -> str:
        return text if text in names else phrases(text)

    for text in figure.findobj(Text):
        text.set_text(words := said(text.get_text()))
        if "$" in words and WIDE.search(words):  # Beside a formula, only the first font is tried.
            text.set_fontfamily([CHINESE, *text.get_fontfamily()])
    # A tick's text is written anew at each drawing.
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(formatter := axis.get_major_formatter(), FuncFormatter):
            axis.set_major_formatter(lambda *tick, plain=formatter: said(str(plain(*tick))))


@contextmanager
def drawn(
    declared: Drawing, results: Path, sources: Path, for_phones: bool = False
) -> Iterator[Figure]:
    paths = (results / table for table in declared.tables)
    tables = {path.stem: _parsed(path.read_text("utf-8-sig")).copy() for path in paths}
    style = our_style(PHONE_WIDTH if for_phones else WIDTH, declared.keeps_text)
    with style, warnings.catch_warnings():
        if declared.keeps_text:
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = declared.function.load()(**tables, **declared.given)
        if for_phones:
            repeat_shared_labels(figure)
        if declared.language != ENGLISH:
            columns = (t.get(name, ()) for t in tables.values() for name in USERS_NAMES)
            _translate(figure, Phrases(sources, declared.language), {*chain(*columns)})
        if layout := figure.get_layout_engine():  # Once, and not again for each format.
            layout.execute(figure)
            figure.set_layout_engine(None)
        yield figure


def _with_its_font(svg: str) -> str:
    """As an image, it cannot use a page's fonts. Chromium draws boxes unless its own leads."""
    if "</text>" not in svg or not (face := font_face(svg)):
        return svg
    svg = svg.replace(f"'DejaVu Sans', '{CHINESE}'", f"'{CHINESE}', 'DejaVu Sans'")
    return svg.replace("</style>", f"{face}</style>", 1)


def encoded(figure: Figure, kind: str) -> bytes:
    if kind == "pdf":
        _embed_glyphs_only()
    file = io.BytesIO()
    figure.savefig(file, format=kind, **OPTIONS[kind])
    content = file.getvalue()
    return _with_its_font(content.decode()).encode() if kind == "svg" else content


def draw(declared: Drawing, results: Path, sources: Path, paths: Iterable[Path]) -> None:
    with drawn(declared, results, sources) as figure:
        for path in paths:
            with whole_file(path) as partial:
                partial.write_bytes(encoded(figure, path.suffix[1:]))
