import re

import pytest
from configs import load
from reference import ROOT
from workflow_runs import RATES, TINY, Workflow

from whyzero.errors import Refusal
from whyzero.pipeline.settings import load_settings, read_defaults


def scenario(text):
    return f"plane: {{scenarios: [{{name: x, a: 1, b: 1, {text}}}]}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plane: {trails: 5}", "plane: unknown key 'trails'; did you mean 'trials'"),
        ("colour: red", "unknown key 'colour'; choose from seed"),
        (scenario("centre: {w: 0}"), "one each as {w: …, h: …}"),
        (scenario("centre: {w: 0, h: {laplace: [0, 0]}}"), "the scale in laplace"),
        ("plane: {sweep: {alphas: [0]}}", r"alphas\[0\]: should be greater than 0"),
        ("dimensions: {families: [{name: chain, correlation: 1}]}", "limit of 0.999"),
        (
            "dimensions: {families: [{name: isotropic, correlation: 0.5}]}",
            "only the family 'chain'",
        ),
        ("sead: 5", "did you mean 'seed'"),
        ("studies: [plain]", r"studies\[0\].*did you mean 'plane'"),
        ("plane: {budget: -2}", "plane.budget: should be greater than 0"),
        ("plane: {budget: .nan}", "plane.budget"),
        ("plane: {trials: 1.5}", "plane.trials"),
        ("plane: {trials: yes}", "plane.trials: should be a number"),
        ("plane: {trials: 1e15}", "plane.trials.*limit of 100,000,000,000"),
        ("plane: 3", "plane: should be a mapping"),
        ("plane: {scenarios: []}", "plane.scenarios"),
        (scenario("center: 3"), "did you mean 'centre'"),
        (scenario("c: {uniform: [1, 1]}"), r"scenarios\[0\].c: the range \[1, 1\] is empty"),
        (scenario("c: {uniforn: [0, 1]}"), "did you mean 'uniform'"),
        (scenario("c: {loguniform: [0, 1]}"), "above 0"),
        (scenario("c: {normal: [0, -1]}"), "deviation"),
        (scenario("c: [0, 1]"), "should be a number, {uniform"),
        (scenario("c: 5"), "'x' accepts 0.00%.*4ab > c²"),
        (scenario("centre: {uniform: [-1, 1]}"), "'x' accepts 0.00%.*centre"),
        ("plane: {scenarios: [{name: ../x, a: 1, b: 1}]}", r"scenarios\[0\].name"),
        (
            "plane: {scenarios: [{name: x, a: 1, b: 1}, {name: X, a: 2, b: 1}]}",
            "scenarios: the name 'x' is repeated",
        ),
        ("dimensions: {families: [{name: correlated, sizes: [50000]}]}", "limit of 3,000"),
        ("dimensions: {fixed_budget: 100}", "fixed_budget"),
        ("tables: {files: [{name: x, path: x.csv}]}", "target is missing"),
        ("tables: {files: [{name: x, example: diabetes, encoding: klingon}]}", "unknown encoding"),
    ],
)
def test_bad_settings_name_their_key(text, message):
    with pytest.raises(Refusal, match=message) as refusal:
        load(text)
    assert len(str(refusal.value).splitlines()) == 2


def test_a_job_validates_only_the_sections_that_it_reads():
    defaults = read_defaults(ROOT)
    settings = load_settings(defaults, {"recovery": {"trials": 0}}, lazily=True)
    assert settings.sections["plane"] == load("{}").sections["plane"]
    with pytest.raises(Refusal, match=r"recovery\.trials"):
        settings.sections["recovery"]
    assert repr(load_settings(defaults, {}, lazily=True)) == repr(load("{}")), "for fingerprints"


def test_numbers_may_arrive_as_text():
    plane = load(
        "plane: {trials: 1e6, threshold: 1e-3, "
        "scenarios: [{name: 7, a: '2', b: {uniform: ['0', 1e1]}}]}"
    ).sections["plane"]
    assert (plane.trials, plane.threshold, plane.scenarios[0].b.second) == (10**6, 0.001, 10)


@pytest.mark.workflow
@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"plane": {"budgte": 1}}, "did you mean 'budget'"),
        ({"plane": {"trials": 1e10}, "shard_mb": 1}, "limit is 20,000 jobs"),
        (
            {"tables": {"files": [{"name": "x", "path": "none.csv", "target": "y"}]}},
            "none.csv: there is no such file",
        ),
    ],
)
def test_the_workflow_refuses_before_any_job(tmp_path, config, message):
    output = Workflow(tmp_path).run(config, ok=False)
    assert message in output
    assert "Traceback" not in output
    assert len(output.splitlines()) < 6
    assert not (tmp_path / "results").exists()


@pytest.mark.workflow
def test_only_the_studies_asked_for_count_towards_the_job_limit(tmp_path):
    config = TINY | {
        "shard_mb": 1,
        "dimensions": {"families": [{"name": "correlated", "sizes": [500], "trials": 9000}]},
    }
    assert Workflow(tmp_path).jobs(config, "--dry-run")["solve"] == 2


@pytest.mark.workflow
def test_settings_on_the_command_line(tmp_path):
    Workflow(tmp_path).run(TINY, RATES, "--config", "plane={trials: 1000}")
    assert set(re.findall(r"exact,(\d+),", (tmp_path / RATES).read_text())) == {"1000"}
