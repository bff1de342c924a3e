"""Make chinese.ttf: python make_chinese.py NotoSansCJK-Regular.ttc (Debian's fonts-noto-cjk).

It has the characters of GB 2312, with TrueType outlines, which Matplotlib needs for a PDF.
"""

import sys
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

[source] = (
    font
    for font in TTCollection(sys.argv[1]).fonts
    if font["name"].getDebugName(1) == "Noto Sans CJK SC"
)
outlines, spelled = source.getGlyphSet(), source.getBestCmap()
names = {
    code: name
    for code, name in spelled.items()
    if code >= 0x3000 and (chr(code).encode("gb2312", "ignore") or code < 0x3040)
}
order, glyphs = [".notdef", *sorted(set(names.values()))], {}
for name in order:
    pen = TTGlyphPen(None)
    outlines[name].draw(Cu2QuPen(pen, max_err=2, reverse_direction=True))
    glyphs[name] = pen.glyph()

built = FontBuilder(source["head"].unitsPerEm, isTTF=True)
built.setupGlyphOrder(order)
built.setupCharacterMap(names)
built.setupGlyf(glyphs)
built.setupHorizontalMetrics({name: source["hmtx"][name] for name in order})
built.setupHorizontalHeader(ascent=880, descent=-120)
credits = {"copyright": 0, "licenseDescription": 13, "licenseInfoURL": 14}
built.setupNameTable(
    {
        "familyName": "Report Chinese",
        "styleName": "Regular",
        "psName": "ReportChinese",
        "fullName": "Report Chinese",
    }
    | {key: source["name"].getDebugName(number) for key, number in credits.items()}
)
built.setupOS2(sTypoAscender=880, sTypoDescender=-120, usWinAscent=880, usWinDescent=120, fsType=0)
built.setupPost(keepGlyphNames=False)
built.save(Path(__file__).with_name("chinese.ttf"))
