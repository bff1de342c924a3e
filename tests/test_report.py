import re
import shutil
import zipfile
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image
from workflow_runs import QUICK, TINY, Workflow, changed

from whyzero.claims import claim_ids
from whyzero.plotting.numbers import number, per_cent
from whyzero.report.markup import MARKDOWN, as_text

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def check_whole(page, path):
    """No broken link, picture or formula, and nothing left over from a template."""
    for address in page.eval_on_selector_all(
        "a", "links => links.map(a => a.getAttribute('href'))"
    ):
        assert (
            page.locator(f"[id='{address[1:]}']").count() == 1
            if address[0] == "#"
            else (path.parent / unquote(address)).is_file()
        ), address
    assert page.eval_on_selector_all(
        "img", "all => all.every(img => img.naturalWidth > 0 && img.alt.length > 30)"
    )
    captions = page.locator("figcaption > b").all_inner_texts()
    assert captions == [f"Figure {n}." for n in range(1, len(captions) + 1)]
    assert not re.search(r"\$|\\[a-z]|\*\*|\{[{%]|\bnan\b|&#|\|--", page.inner_text("main"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_answer_is_on_the_first_screen(visit, report):
    page = visit(report)
    answer = page.locator(".answer").first
    assert answer.bounding_box()["y"] + answer.bounding_box()["height"] < 720
    for words in (
        "74% / 5%",
        "81% / 46%",
        "its figures reproduce on the coarse grid",
        "72.6% and 80.7%",
        "L2 gives none",
    ):
        assert words in answer.inner_text()
    assert page.locator("td:nth-child(2)").all_inner_texts()[:3] == [
        "74% / 5%",
        "81% / 46%",
        "66% / 3%†",
    ]
    assert page.locator(".claim").count() == len(claim_ids())
    assert report.stat().st_size < 10**7


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_the_page_is_whole(visit, report, device):
    check_whole(visit(report, **device), report)


def test_other_settings_show_no_published_figure(visit, tmp_path):
    scenario = {
        "name": "equal-importance",
        "a": {"normal": [3, 1]},
        "b": 2,
        "centre": {"loguniform": [0.1, 5]},
    }
    Workflow(tmp_path).run(changed(TINY, trials=3, budget=3, scenarios=[scenario]))
    page = visit(tmp_path / "results/report.html")
    check_whole(page, tmp_path / "results/report.html")
    assert "74%" not in page.inner_text("main")
    assert "nothing to compare" in page.inner_text("main")


@pytest.mark.parametrize("study", ["claims", "dimensions", "recovery", "tables"])
def test_each_study_stands_alone(visit, quick, tmp_path, study):
    shutil.copytree(quick.folder / "results", tmp_path / "results")
    Workflow(tmp_path).run(QUICK, "--config", f"studies=[{study}]")
    page = visit(tmp_path / "results/report.html")
    check_whole(page, tmp_path / "results/report.html")
    assert page.locator("#experiment").count() == 0
    assert page.locator("#why" if study == "claims" else f"#{study}").count() == 1


def test_the_provenance_view_has_captions(quick, tmp_path):
    quick.run(QUICK, "--report", str(tmp_path / "view.zip"), "--nolock")
    with zipfile.ZipFile(tmp_path / "view.zip") as view:
        assert b"bowl-shaped" in view.read("view/report.html")
        assert any(name.endswith("zero-rates.png") for name in view.namelist())


def test_print_cuts_nothing_off(visit, report):
    page = visit(report, viewport={"width": 658, "height": 900})  # A4, less the margins
    page.emulate_media(media="print")
    too_wide = page.eval_on_selector_all(
        ".scroll, .math.block",
        "all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(b => b.textContent)",
    )
    assert too_wide == []


@pytest.mark.parametrize("formula", [r"\nosuchmacro{x}", r"\begin{aligned}a&=b\end{aligned}"])
def test_maths_that_would_be_mangled_is_refused(formula):
    with pytest.raises(ValueError, match="typeset"):
        MARKDOWN.render(f"${formula}$")


def test_formats():
    assert [per_cent(share) for share in (0, 3e-6, 0.7259, 0.99996, 1)] == [
        "0%",
        "0.00030%",
        "72.6%",
        "99.996%",
        "100%",
    ]
    assert [number(value) for value in (0, -0.5, 12345.6, 2.5e-9)] == [
        "0",
        "−0.5",
        "12,346",
        "2.5\u00a0×\u00a010⁻⁹",
    ]
    assert MARKDOWN.render(as_text("# *a* <b> $x$ [l](u)")) == "<p># *a* &lt;b&gt; $x$ [l](u)</p>\n"


def test_no_figure_is_cut_off_at_its_edge(quick):
    cut = []
    for path in sorted(quick.folder.glob("results/figures/*.png")):
        pixels = np.asarray(Image.open(path).convert("L"))
        if min(edge.min() for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])) < 250:
            cut.append(path.name)
    assert cut == []
