"""Markdown with maths, and the formats in which values enter it."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from whyzero.pipeline.phrases import Phrases
from whyzero.plotting.numbers import number, per_cent, ratio

SPECIAL = re.compile(r"""[\\`*_{}\[\]<>&"'$|#!~\x00-\x1f]|^[-+=]|(?<=\d)[.)](?= )""")
# Chinese has no space at a line's break, nor beside its punctuation. Markdown needs one after bold.
MARKS = "[，。；：、！？（）《》]"
NO_SPACE = re.compile(
    rf"(?<={MARKS})[ \n]+|(?<={MARKS}</strong>)[ \n]+|\n+(?={MARKS})|(?<=[一-鿿])\n(?=[一-鿿])"
)
# Where a browser's defaults differ from TeX's: no space round bars, slashes, full stops, ∂ or a
# minus that follows a bracket, = or a comma, and upright Greek capitals.
AS_IN_TEX = (
    (
        r"<mo[^>]*>(&#x0007C;|&#x02016;|\||&#x0002F;|&#x0002E;|&#x02202;)</mo>",
        r'<mo stretchy="false" lspace="0" rspace="0">\1</mo>',
    ),
    (
        r"((?:&#x00028;|\[|&#x0005B;|&#x0003D;|&#x0002C;)</mo>)<mo>(&#x02212;)",
        r'\1<mo form="prefix">\2',
    ),
    (r"<mi>(&#x003(?:9[1-F]|A[0-9]);)", r'<mi mathvariant="normal">\1'),
)


def as_text(value: object) -> Markup:
    """Character references mean the same in Markdown and in HTML, so a user's words stay words."""
    if isinstance(value, Markup):
        return value
    return Markup(SPECIAL.sub(lambda match: f"&#{max(ord(match[0]), 32)};", str(value)))


def mathml(latex: str, options: dict[str, Any]) -> str:
    result = convert(latex, display="block" if options["display_mode"] else "inline")
    # The converter passes what it does not know through in silence.
    if "\\" in result or re.search(r"aligned|operatorname", latex):
        raise ValueError(f"this formula would not be typeset properly: {latex}")
    for pattern, replacement in AS_IN_TEX:
        result = re.sub(pattern, replacement, result)
    return result


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, allow_labels=False, renderer=mathml)


def to_html(text: str, inline: bool = False) -> Markup:
    lines = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    html = NO_SPACE.sub("", MARKDOWN.renderInline(lines) if inline else MARKDOWN.render(text))
    # Punctuation joins the formula before it, or a line could start with it.
    html = re.sub(r"</math></span>([,.;:)，。；：、）]+)", r"</math>\1</span>", html)
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>"))


def listed(phrases: Phrases, items: Iterable[object], most: int = 12) -> Markup:
    every = [*items]
    if len(every) > most + 1:
        every[most:] = [Markup(phrases("{} more", f"{len(every) - most:,}"))]
    words = [*map(as_text, every)]
    leading = Markup(phrases(", ")).join(words[:-1])
    return Markup(phrases(" and ")).join(filter(None, [leading, *words[-1:]]))


def filters(phrases: Phrases) -> dict[str, Callable[..., object]]:
    return {
        "pct": per_cent,
        "num": number,
        "ratio": ratio,
        "whole": lambda value: f"{int(value):,}",
        "listed": partial(listed, phrases),
        "inline": lambda text: to_html(text, inline=True),
        "tr": phrases,
    }
