import csv
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
from workflow_runs import command

NAMES = ["<b>bold</b>", "$x$ and $\\nope$", "年龄", "=1+1", "_a|*b* {c} `d`", "NA"]
TARGET = 'it\'s "y" $(touch made) {0}'


def table(folder, *words, ok=True):
    output = command(["whyzero", "table", *words], folder, ok)
    assert "Traceback" not in output
    return output, Path(re.search("The page is (.*)", output)[1]) if ok else None


def test_names_stay_text_and_results_stay_fresh_and_apart(tmp_path, visit):
    rng, file = np.random.default_rng(0), tmp_path / "-my {data} 'v2' 表.csv"
    frame = pd.DataFrame(rng.normal(size=(80, 6)).round(4), columns=NAMES)
    frame[TARGET] = (frame.iloc[:, :5].sum(axis=1) + 0.3 * rng.normal(size=80)).round(4)
    frame.to_csv(file, index=False)
    saved = file.read_bytes()
    output, path = table(tmp_path, file, "--target", TARGET)
    assert all(re.search(f"kept +{re.escape(name)}", output) for name in NAMES[:5])
    assert set(NAMES) < set(visit(path).locator("td:first-child").all_inner_texts())
    for figure in ("table-frequencies.svg", "table-paths.svg"):
        texts = visit(path.with_name(figure)).locator("text").all_text_contents()
        assert set(NAMES) < {text.strip("\u200b") for text in texts}
    features = path.with_name("features.csv")
    assert "'=1+1" in [
        row["feature"] for row in csv.DictReader(features.open(encoding="utf-8-sig"))
    ]
    assert not (tmp_path / "made").exists()
    assert file.read_bytes() == saved

    first = features.read_bytes()
    output, other = table(tmp_path, file, "--target", "na")
    assert other != path
    assert "found no signal" in output
    assert "found no signal" in visit(other).inner_text(".answer")

    file.write_bytes(saved + b"1,2,oops,4,5,6,7\n")
    output, _ = table(tmp_path, file, "--target", TARGET, ok=False)
    assert "row 82, column '年龄': 'oops'" in output
    assert len(output.strip().splitlines()) < 5
    assert features.read_bytes() == first

    frame[:40].to_csv(file, index=False)
    os.utime(file, (1, 1))
    assert "from 40 rows" in table(tmp_path, file, "--target", TARGET)[0]
    assert "from 40 rows" in path.read_text()


def test_thousands_of_features_make_a_short_page(tmp_path, visit):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 5000))).add_prefix("gene_")
    frame.assign(y=3 * frame.gene_7 + 0.1 * rng.normal(size=40)).to_parquet(
        tmp_path / "wide.parquet"
    )
    output, path = table(tmp_path, "wide.parquet", "--target", "y", "--repeats", "1")
    assert re.search("kept +gene_7 ", output)
    assert len(output.splitlines()) < 60
    assert visit(path).locator("tr").count() < 100
    assert path.stat().st_size < 2 * 10**6
    assert len(pd.read_csv(path.with_name("features.csv"))) == 5000
