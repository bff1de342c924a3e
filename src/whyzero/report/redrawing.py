"""The drawings that only a page holds."""

from collections.abc import Mapping
from pathlib import Path

from whyzero.pipeline.drawings import Drawing
from whyzero.pipeline.phrases import ENGLISH
from whyzero.plotting.saving import drawn, encoded
from whyzero.report.images import LARGEST_VECTOR, data_address


def _address(declared: Drawing, results: Path, sources: Path, for_phones: bool) -> str:
    with drawn(declared, results, sources, for_phones) as figure:
        vector = encoded(figure, "svg")
        if len(vector) <= LARGEST_VECTOR or declared.keeps_text:
            return data_address("svg", vector)
        return data_address("webp", encoded(figure, "webp"))


def for_a_page(
    figures: Mapping[str, Drawing], results: Path, sources: Path
) -> dict[str, dict[str, str]]:
    """Each figure for a phone. A table's figures have files only in English, so also the others."""
    images = {}
    for stem, declared in figures.items():
        images[stem] = {"phone": _address(declared, results, sources, True)}
        if declared.keeps_text and declared.language != ENGLISH:
            images[stem]["wide"] = _address(declared, results, sources, False)
    return images
