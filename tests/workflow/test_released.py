"""What the first release stored, and the numbers that it gave."""

import shutil

import pandas as pd
from reference import DATA
from workflow_runs import TINY, Workflow

RELEASED = DATA / "released"


def test_the_released_settings_give_the_released_counts(tmp_path):
    tables = ["plane/zero_rates.csv", "dimensions/zero_shares.csv", "recovery/transition.csv"]
    Workflow(tmp_path).run(RELEASED / "settings.yaml", *(f"results/{name}" for name in tables))
    for name in tables:
        then = pd.read_csv(RELEASED / name.split("/")[1])
        # A closed form that the release lacked may have been filled in.
        now = pd.read_csv(tmp_path / "results" / name)[then.columns].where(then.notna())
        pd.testing.assert_frame_equal(now, then, rtol=1e-9, atol=0)
        assert now.select_dtypes("int").equals(then.select_dtypes("int"))


def test_a_released_folder_loses_none_of_its_tables(tmp_path):
    results = tmp_path / "results"
    stored = {
        "tables/sales-revenue-0123abcd/features.csv": "feature,verdict\nx,kept\n",
        "tables/diabetes/coefficients.csv": "term,l1,l2\n",
        "recovery/transition.csv": (RELEASED / "transition.csv").read_text(),
        "receipts/aggregate_rates": "0123456789abcdef",
        "receipts/report": "0123456789abcdef",
        "shards/plane/round/0123456789abcdef.json": "{}",
    }
    for name, text in stored.items():
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text(text)
    (results / "plane").mkdir()
    shutil.copy(RELEASED / "zero_rates.csv", results / "plane")
    Workflow(tmp_path).run(TINY)
    assert {name: (results / name).read_text() for name in stored} == stored
    assert "round,l1,exact,2000," in (results / "plane/zero_rates.csv").read_text()
