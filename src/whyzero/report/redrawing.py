"""The drawings that only a page holds."""

from collections.abc import Mapping
from pathlib import Path

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.phrases import ENGLISH
from whyzero.plotting.saving import drawn, encoded
from whyzero.report.images import LARGEST_VECTOR, data_address


def _address(stem: str, declared: Drawing, results: Path, sources: Path, for_phones: bool) -> str:
    """As pixels if the figure's own SVG is heavy, which is how a page embeds the wide one."""
    is_heavy = not declared.keeps_text and (results / f"{stem}.svg").stat().st_size > LARGEST_VECTOR
    kind = "webp" if is_heavy else "svg"
    with drawn(declared, results, sources, for_phones) as figure:
        return data_address(kind, encoded(figure, kind))


def for_a_page(
    figures: Mapping[str, Drawing], results: Path, sources: Path
) -> dict[str, dict[str, str]]:
    """Each figure for a phone. A table's figures have files only in English, so also the others."""
    images = {}
    for stem, declared in figures.items():
        images[stem] = {"phone": _address(stem, declared, results, sources, True)}
        if declared.keeps_text and declared.language != ENGLISH:
            images[stem]["wide"] = _address(stem, declared, results, sources, False)
    return images
