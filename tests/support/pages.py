"""Read and check a built page."""

import html
import re
from urllib.parse import unquote

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def check_whole(page, path):
    """No broken link, picture or formula, and nothing left over from a template."""
    for address in page.eval_on_selector_all(
        "a", "links => links.map(a => a.getAttribute('href'))"
    ):
        assert (
            page.locator(f"[id='{address[1:]}']").count() == 1
            if address[0] == "#"
            else (path.parent / unquote(address.partition("#")[0])).is_file()
        ), address
    assert page.eval_on_selector_all(
        "img", "all => all.every(img => img.naturalWidth > 0 && img.alt.length > 30)"
    )
    page.evaluate("document.querySelectorAll('main > details, .claim').forEach(d => d.open = true)")
    captions = page.locator("figcaption > b").all_inner_texts()
    assert [re.findall(r"\d+", each) for each in captions] == [
        [f"{n + 1}"] for n in range(len(captions))
    ]
    assert not re.search(r"\b0\b", " ".join(page.locator("a.number").all_inner_texts()))
    assert not re.search(r"\$|\\[a-z]|\*\*|\{[{%]|\bnan\b|&#|\|--", page.inner_text("main"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def words_of(report):
    """The text of a page, and that of each caption."""

    def plain(markup):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())

    page = report.read_text().split("<main>")[1]
    return plain(page), [
        *map(plain, re.findall(r"<figcaption>(.*?)</figcaption>", page, re.DOTALL))
    ]
