"""One self-contained HTML page, with numbered figures and results, and a table of contents."""

import base64
import html
import io
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from PIL import Image

from whyzero.errors import printable
from whyzero.pipeline.drawings import Drawing, describe
from whyzero.pipeline.files import write_text
from whyzero.report.markup import FILTERS, as_text, to_html
from whyzero.report.provenance import versions

LARGEST_VECTOR = 250_000  # bytes; a heavier figure is embedded as pixels, and links to its SVG
HEADING = re.compile(r'<h2 id="([^"]+)">(.*?)</h2>')


def _data_address(kind: str, content: bytes) -> Markup:
    return Markup(f"data:{kind};base64,{base64.b64encode(content).decode()}")


def _embedded(vector: Path) -> Markup:
    if vector.stat().st_size <= LARGEST_VECTOR or not vector.with_suffix(".png").exists():
        return _data_address("image/svg+xml", vector.read_bytes())
    pixels = io.BytesIO()
    Image.open(vector.with_suffix(".png")).convert("RGB").save(pixels, "WEBP", quality=88)
    return _data_address("image/webp", pixels.getvalue())


class Page:
    def __init__(
        self, sources: Path, results: Path, path: Path, figures: Mapping[str, Drawing]
    ) -> None:
        """`figures` go by their paths inside `results`, with no suffix."""
        self.results, self.path, self.figures = results, path, figures
        self.sources, self._embedded = sources, cache(_embedded)
        self._loader = jinja2.FileSystemLoader([sources / "en", sources / "assets"])
        self._figure_numbers: dict[str, int] = {}
        self._claim_numbers: dict[str, int] = {}

    def link(self, path: str) -> str:
        """To a file inside `results`."""
        return quote(os.path.relpath(self.results / path, self.path.parent))

    def figure(self, name: str) -> dict[str, Any]:
        """All that is needed to show a figure. The first call gives it the next number."""
        stem = name if "/" in name else f"figures/{name}"
        declared = self.figures[stem]
        return {
            "number": self._figure_numbers.setdefault(name, len(self._figure_numbers) + 1),
            "image": self._embedded(self.results / f"{stem}.svg"),
            "alt": describe(self.sources, declared),
            "drawings": {kind.upper(): self.link(f"{stem}.{kind}") for kind in declared.formats},
            "data": {Path(table).name: self.link(table) for table in declared.tables},
        }

    def figure_number(self, name: str) -> int:
        return self._figure_numbers.get(name, 0)

    def place_claim(self, claim: str) -> int:
        return self._claim_numbers.setdefault(claim, len(self._claim_numbers) + 1)

    def claim_number(self, claim: str) -> int:
        return self._claim_numbers.get(claim, 0)

    def source(self, name: str) -> Markup:
        return Markup(self._loader.get_source(jinja2.Environment(), name)[0])

    def _environment(self, context: Mapping[str, object]) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=self._loader,
            undefined=jinja2.StrictUndefined,
            autoescape=True,
            finalize=as_text,
            # TeX is full of braces, and a lone "{#" would open a comment.
            comment_start_string="<#",
            comment_end_string="#>",
        )
        environment.filters |= FILTERS
        environment.globals |= {**context, "page": self, "versions": versions()}
        return environment

    def lines(self, name: str, **context: object) -> list[str]:
        text = html.unescape(self._environment(context).get_template(name).render())
        return [*map(printable, text.replace("\u00a0", " ").split("\n"))]

    def fragment(self, name: str, **context: object) -> str:
        """With no page round it."""
        return str(to_html(self._environment(context).get_template(name).render()))

    def render(self, name: str, **context: object) -> str:
        environment = self._environment(context)
        template = environment.get_template(name)
        template.render()  # Once to number things, so that the text can point ahead.
        module: Any = template.make_module()
        body = str(to_html(str(module)))
        entries = (
            f'<li><a href="#{anchor}">{title}</a></li>' for anchor, title in HEADING.findall(body)
        )
        body = body.replace(
            "<nav></nav>", f'<nav aria-label="Contents"><ol>{"".join(entries)}</ol></nav>'
        )
        font = _data_address("font/woff2", (self.sources / "assets/font/math.woff2").read_bytes())
        return environment.get_template("page.html").render(
            title=module.title, body=Markup(body), font=font
        )

    def write(self, name: str, **context: object) -> None:
        write_text(self.path, self.render(name, **context))
