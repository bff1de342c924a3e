import re
import shutil
import zipfile
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from workflow_runs import QUICK, TINY, Workflow, changed

import whyzero
from whyzero.claims import claim_ids
from whyzero.claims.instances import simulated_optima
from whyzero.plotting.numbers import number, per_cent
from whyzero.report.markup import MARKDOWN, as_text
from whyzero.scenarios.cones import zero_probability
from whyzero.scenarios.scenario import hessians, square
from whyzero.solvers import COMPARED
from whyzero.studies.plane.grid import grid_zeros

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def report(quick):
    return quick.folder / "results" / "report.html"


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


def test_the_explorer_agrees_with_the_solvers(visit, report):
    rng, count = np.random.default_rng(0), 400
    a, b, budgets = rng.integers(2, 80, (3, count)) / 10
    w0, h0 = rng.integers(-999, 1000, (2, count)) / 100
    correlation = rng.integers(-95, 96, count) / 100
    states = np.column_stack([a, b, correlation, w0, h0, budgets]).tolist()
    drive = """([states, grid]) => states.map(state => {
        const form = document.querySelector("form.explorer");
        ["a", "b", "correlation", "w0", "h0", "budget"]
            .forEach((name, i) => form.elements[name].value = state[i]);
        form.elements.grid.checked = grid;
        form.dispatchEvent(new Event("input"));
        return [...form.querySelectorAll(".panel")]
            .map(({dataset: d}) => [+d.w, +d.h, +d.probability]);
    })"""
    page = visit(report)
    exact, on_grid = (np.array(page.evaluate(drive, [states, grid])) for grid in (False, True))
    matrices = hessians(np.array([a, b, 2 * correlation * np.sqrt(a * b)]))
    losses = whyzero.Quadratic(matrices, np.c_[w0, h0])
    for panel, penalty in enumerate(COMPARED):
        found = whyzero.solve(losses, penalty, budget=budgets)
        assert exact[:, panel, :2] == pytest.approx(found.weights, abs=1e-9)
        assert np.array_equal(exact[:, panel, :2] == 0, found.weights == 0)
        for n in np.flatnonzero(found.alpha > 0):
            assert (on_grid[n, panel, :2] == 0).any() == grid_zeros(
                losses, penalty, budgets[n], 25
            )[n]
    chances = [
        zero_probability(H[None], square(10), budget)[0]
        for H, budget in zip(matrices, budgets, strict=True)
    ]
    assert exact[:, 0, 2] == pytest.approx(chances, abs=1e-9)
    assert not exact[:, 1, 2].any()
    [isotropic] = page.evaluate(drive, [[[1, 1, 0, 5, 5, 2]], True])
    assert [panel[2] for panel in isotropic] == pytest.approx([0.6667, 0.0324], abs=5e-4)


def test_the_explorers_other_balls_agree_with_the_solvers(visit, report):
    rng, count, page = np.random.default_rng(1), 25, visit(report)
    powers = [*map(float, page.get_attribute("form.explorer", "data-powers").split())]
    balls = [(whyzero.Lp(p), {"power": i}) for i, p in enumerate(powers)]
    balls += [(whyzero.ElasticNet(ratio), {"ratio": ratio}) for ratio in (0.05, 0.5, 0.95)]
    drive = """states => states.map(state => {
        const form = document.querySelector("form.explorer");
        Object.entries(state).forEach(([name, value]) => form.elements[name].value = value);
        form.elements.elastic.checked = "ratio" in state;
        form.dispatchEvent(new Event("input"));
        const {w, h, probability} = form.querySelectorAll(".panel")[1].dataset;
        return [+w, +h, +probability];
    })"""
    for ball, controls in balls:
        states = pd.DataFrame(rng.integers(2, 80, (count, 3)) / 10, columns=["a", "b", "budget"])
        states[["w0", "h0"]] = rng.integers(-999, 1000, (count, 2)) / 100
        states["correlation"] = rng.integers(-95, 96, count) / 100
        shown = np.array(page.evaluate(drive, states.assign(**controls).to_dict("records")))
        a, b, budgets, w0, h0, correlation = states.to_numpy().T
        matrices = hessians(np.array([a, b, 2 * correlation * np.sqrt(a * b)]))
        found = whyzero.solve(whyzero.Quadratic(matrices, np.c_[w0, h0]), ball, budget=budgets)
        assert shown[:, :2] == pytest.approx(found.weights, abs=1e-9), ball
        assert np.array_equal(shown[:, :2] == 0, found.weights == 0), ball
        optima = simulated_optima(rng, 50_000, matrices[0], ball, budgets[0], 10)
        assert shown[0, 2] == pytest.approx((optima == 0).any(axis=1).mean(), abs=0.011), ball


def test_the_explorer_by_mouse_keyboard_and_touch(visit, report):
    def centre(page):
        return [float(page.input_value(f"[name={name}]")) for name in ("w0", "h0")]

    page = visit(report)
    circle = page.locator(".panel svg").last
    circle.scroll_into_view_if_needed()
    box = circle.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.9 * box["height"], steps=4)
    page.mouse.up()
    assert centre(page) == pytest.approx([5, -8], abs=0.15)
    circle.press("Shift+ArrowLeft")
    assert centre(page) == pytest.approx([4, -8], abs=0.15)

    for name, value in {"correlation": "0", "w0": "0.1"}.items():
        page.fill(f"[name={name}]", value)
    assert "w is exactly zero" in page.inner_text("[data-penalty=l1]")
    assert "No zero" in page.inner_text("[data-penalty=l2]")
    page.check("[name=grid]")
    assert "A false zero" in page.inner_text("[data-penalty=l2]")

    page = visit(report, **PHONE)
    diamond = page.locator(".panel svg").first
    diamond.scroll_into_view_if_needed()
    box, touch = diamond.bounding_box(), page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0.5), ("touchMove", 0.4), ("touchMove", 0.25)):
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + share * box["height"]}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert centre(page) == pytest.approx([-5, 5], abs=0.2)


def test_print_shows_a_still_figure(visit, report):
    page = visit(report)
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        assert (
            page.is_visible(".explorer") == (media == "screen") != page.is_visible("#figure-1 img")
        )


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
