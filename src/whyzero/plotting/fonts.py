"""The Chinese font that ships with whyzero, so that no reader needs one installed."""

import base64
import io
import re

from whyzero.pipeline.functions import WORKFLOW

CHINESE, CHINESE_FILE = "Report Chinese", WORKFLOW / "report/assets/font/chinese.ttf"
WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def font_face(text: str) -> str:
    """A CSS rule that holds the font's glyphs for just this text."""
    if not (letters := set(WIDE.findall(text))):
        return ""
    from fontTools import subset, ttLib

    font, cutter, cut = (
        ttLib.TTFont(CHINESE_FILE, recalcTimestamp=False),
        subset.Subsetter(subset.Options(notdef_outline=True)),  # Else what no font has is unseen.
        io.BytesIO(),
    )
    cutter.populate(text="".join(letters))
    cutter.subset(font)
    font.flavor = "woff"
    font.save(cut)
    address = f"data:font/woff;base64,{base64.b64encode(cut.getvalue()).decode()}"
    return (
        "/* From Noto Sans CJK, © 2014-2021 Adobe, under the SIL Open Font License. */\n"
        f'@font-face {{ font-family: "{CHINESE}"; src: url({address}) format("woff"); }}'
    )
