"""Draw a declared figure from its tables, and save it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.files import whole_file
from whyzero.pipeline.table import read_tables
from whyzero.plotting.style import our_style

# With no date in them, equal data give equal bytes.
OPTIONS: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}


def _embed_glyphs_only() -> None:
    """A PDF places every glyph itself. Cutting down a font's rules for that is slow."""
    from fontTools import subset

    getattr(subset.Options, "_drop_tables_default", []).extend(
        ["GDEF", "GPOS", "GSUB", "MATH", "kern"]
    )


def save(figure: Figure, paths: Iterable[Path]) -> None:
    if layout := figure.get_layout_engine():  # Once, and not again for each format.
        layout.execute(figure)
        figure.set_layout_engine(None)
    for path in paths:
        if path.suffix == ".pdf":
            _embed_glyphs_only()
        with whole_file(path) as partial:
            figure.savefig(partial, format=path.suffix[1:], **OPTIONS[path.suffix[1:]])


def draw(
    declared: Drawing,
    results: Path,
    paths: Iterable[Path],
    style: Mapping[str, object] | None = None,
) -> None:
    tables = read_tables(results / table for table in declared.tables)
    with our_style(dict(style or {})):
        save(declared.function.load()(**tables, **declared.given), paths)
