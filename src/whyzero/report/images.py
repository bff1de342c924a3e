"""Figures as a page embeds them: one drawing for a wide screen, and one for a phone."""

import base64
import io
import re
from pathlib import Path

from PIL import Image

LARGEST_VECTOR = 250_000  # bytes; a heavier figure is embedded as pixels, and links to its SVG
LARGEST_PAGE = 9_900_000
EMBEDDED_WIDTH, QUALITY = 1150, 55
KINDS = {"svg": "image/svg+xml", "webp": "image/webp", "woff2": "font/woff2"}
# Of Matplotlib's SVG: what no browser reads. Users' words are only ever between tags.
UNREAD = re.compile(rb'(?s)<metadata>.*?</metadata>|<!--.*?-->|(?<=<g) id="[^"]*"|(?<=>)\s+(?=<)')
OUTLINE, FINE_DIGITS = re.compile(rb' (?:d|x|y)="[^"<>]*"'), re.compile(rb"(?<=\.\d\d)\d+|\s*\n")


def data_address(kind: str, content: bytes) -> str:
    if kind == "svg":
        content = OUTLINE.sub(lambda path: FINE_DIGITS.sub(b"", path[0]), UNREAD.sub(b"", content))
    return f"data:{KINDS[kind]};base64,{base64.b64encode(content).decode()}"


def within_limit(page: str) -> str:
    """A page with very many figures does without the last ones' drawings for phones."""
    excess = len(page.encode()) - LARGEST_PAGE
    for found in reversed([*re.finditer(r"<source [^>]*>", page)]):
        if excess > 0:
            page, excess = page[: found.start()] + page[found.end() :], excess - len(found[0])
    return page


def from_files(vector: Path) -> str:
    if vector.stat().st_size <= LARGEST_VECTOR or not vector.with_suffix(".png").exists():
        return data_address("svg", vector.read_bytes())
    image, pixels = Image.open(vector.with_suffix(".png")).convert("RGB"), io.BytesIO()
    image.thumbnail((EMBEDDED_WIDTH, image.height), Image.Resampling.BILINEAR)
    image.save(pixels, "WEBP", quality=QUALITY, method=2)
    return data_address("webp", pixels.getvalue())
