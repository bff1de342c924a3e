"""Rows that stand for several cases, or for more than other rows do."""

import numpy as np
import pandas as pd
import pytest
from designs import design_of
from reference import DATA
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.metrics import roc_auc_score

from whyzero import fit_table

COUNTED = DATA / "misread/counted_rows.csv"


def quick(table, **options):
    return fit_table(table, "y", **{"repeats": 1, "folds": 2, "progress": False} | options)


def survey(rows=120):
    """The slope of `a` is 3 in the heavy rows, and −1 in the others."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    table["w"] = rng.choice([0.5, 9.5], rows)
    return table.assign(y=np.where(table.w > 1, 3, -1) * table.a + rng.normal(size=rows))


def test_counts_give_what_the_expanded_table_gives():
    table = pd.read_csv(COUNTED)
    table["part"], table["count"] = table.index // 12, table["count"] // 10
    expanded = table.loc[table.index.repeat(table["count"])].reset_index(drop=True)
    expected = quick(expanded, ignore=["count", "part"], folds=expanded.part.tolist())
    table.loc[24] = "perhaps", "Z", "unknown", 0, 7  # It has no case, and so leaves no trace.
    found = quick(table.assign(part=0), counts="count", folds=table.part.tolist(), ignore="part")
    for name in ("coefficients", "held_out", "validation"):
        assert getattr(found, name).equals(getattr(expected, name))
    assert (found.features.verdict[:2] == "kept").tolist() == [True, False]
    assert "24 rows of the file stand for 120 cases" in repr(found)
    assert "each error resembles" not in repr(found)


def test_four_counted_rows_are_enough_and_give_their_odds_ratio():
    """The last row is the sum of those above in every column, and is no total."""
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [20, 10, 15, 45]})
    fit = quick(table.assign(id=[1, 2, 3, 4], name=[*"abcd"]), counts="n", alpha=0)
    assert np.exp(fit.coefficients.l1[1]) == pytest.approx(20 * 45 / (10 * 15))
    assert fit.features.verdict.tolist() == ["kept", "excluded", "excluded", "excluded"]


def test_a_total_of_the_counts_is_left_out_and_notes_name_the_files_rows(tmp_path):
    table = pd.read_csv(COUNTED).assign(age=np.arange(24) % 7 * 1.5)
    table.loc[20, ["age", "count"]] = 9999, 2
    table.loc[24] = "Total", "", "all", table["count"].sum(), 1
    table.to_csv(tmp_path / "t.csv", index=False)
    notes = dict(design_of(tmp_path / "t.csv", counts="count").notes)
    assert notes["totals"] == {"rows": "26"}
    assert (notes["far_value"]["row"], notes["far_value"]["more"]) == (22, 0)


def test_the_limit_on_counted_rows_is_of_their_terms():
    with pytest.raises(ValueError, match=r"4,800,000 rows and 7 columns.*--weights"):
        design_of(pd.read_csv(COUNTED).assign(count=200_000), counts="count")


def test_few_counted_rows_make_no_formula():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(5, 5)), columns=[*"abcdy"]).assign(n=30)
    assert design_of(table, counts="n").formula is None


def test_a_counter_is_no_feature_where_most_counts_are_0():
    table = pd.DataFrame({"X": np.arange(400) + 1, "x": np.arange(400) // 20})
    design = design_of(table.assign(y=table.index % 20, n=5 * (table.index % 7 == 0)), counts="n")
    assert (design.columns[0].excluded, design.formula) == (
        "an identifier: it numbers the rows",
        None,
    )


def test_a_column_of_frequencies_is_pointed_out():
    assert dict(design_of(COUNTED).notes) == {"could_be_counts": {"column": "count"}}
    assert "could_be_counts" in dict(design_of(COUNTED, weights="count").notes)
    assert design_of(survey().assign(count=np.arange(120) % 5)).notes == []


@pytest.mark.parametrize(
    ("option", "cell", "cause"),
    [
        ("counts", -2, "row 4, column 'n': the count is -2, and cannot be negative"),
        ("counts", 2.5, "row 4.*the count is 2.5, not a whole number.*--weights"),
        ("counts", "", "row 4.*the count is empty"),
        ("counts", "many", "row 4.*the count is 'many', which is not a number"),
        ("counts", 10**12, "over the limit.*--weights"),
        ("weights", -0.5, "row 4.*the weight is -0.5, and cannot be negative"),
        ("weights", "NA", "row 4.*the weight is empty"),
        ("weights", 10**6, "worth only 1.0 rows.*Row 4 has"),
        ("exposure", 0, "row 4.*the exposure is 0"),
        ("exposure", -1, "row 4.*the exposure is -1, and cannot be negative"),
    ],
)
def test_a_bad_amount_is_named(tmp_path, option, cell, cause):
    table = survey().abs().assign(n=[3, 3, cell, *[3] * 117])
    table.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(ValueError, match=cause):
        design_of(tmp_path / "t.csv", **{option: "n"})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": "y"}, "both as target and as weights"),
        ({"weights": "w", "counts": "w"}, "both as counts and as weights"),
        ({"counts": "none"}, "every count in 'none' is 0"),
        ({"counts": "w", "time": "rows"}, "cases have no order"),
        ({"weights": "day"}, "cannot give each row's weight"),
        ({"exposure": "w", "loss": "squared"}, "its loss is poisson, not squared"),
    ],
)
def test_options_with_no_sound_meaning(options, cause):
    with pytest.raises(ValueError, match=cause):
        quick(survey().assign(none=0, day=pd.Timestamp("2020-01-01")), **options)


def test_the_other_columns_show_what_a_point_in_a_count_means(tmp_path):
    rows = (f"{x},5;{x % 2};{'1.200' if x == 3 else 10}" for x in range(8))
    (tmp_path / "t.csv").write_text("\n".join(["x;y;n", *rows]))
    assert len(design_of(tmp_path / "t.csv", counts="n").target) == 1270


def test_a_weighted_fit_and_its_errors_agree_with_scikit_learn():
    table, ids = survey(), np.arange(120) % 3
    X, y, w = table[["a", "b"]], table.y, table.w
    fit = quick(table, weights="w", alpha=0.3, folds=ids)
    means = np.average(X, 0, w)
    scaled = (X - means) / np.sqrt(np.average((X - means) ** 2, 0, w))
    theirs = Lasso(0.3, tol=1e-12).fit(scaled, y, sample_weight=w)
    assert fit.predict(table) == pytest.approx(theirs.predict(scaled))
    assert fit.coefficients.fill[1:].tolist() == pytest.approx(means)
    misses = np.empty(120)
    for own in (ids == fold for fold in range(3)):
        misses[own] = LinearRegression().fit(X[~own], y[~own], w[~own]).predict(X[own]) - y[own]
    assert fit.held_out.error[2] == pytest.approx(np.average(misses**2, weights=w))


def test_only_the_ratios_of_weights_matter_and_a_weight_of_0_leaves_no_trace():
    table = survey()
    expected = quick(table, weights="w")
    padded = pd.concat([table.assign(w=table.w * 1e6), table[:9].assign(w=0, y=1e4)])
    found = quick(padded.reset_index(drop=True), weights="w")
    assert found.predict(table) == pytest.approx(expected.predict(table))
    assert found.held_out.error.tolist() == pytest.approx(expected.held_out.error.tolist())
    assert quick(table.assign(w=0.1), weights="w").held_out.equals(
        quick(table, ignore="w").held_out
    )


def test_the_share_and_the_auc_of_a_yes_or_no_are_weighted():
    table, ids = survey().assign(y=lambda t: t.y > 1).drop(columns="b"), np.arange(120) % 2
    fit = quick(table, weights="w", alpha=0.01, folds=ids)
    areas = [roc_auc_score(own.y, own.a, sample_weight=own.w) for _, own in table.groupby(ids)]
    assert fit.held_out.auc[0] == pytest.approx(np.mean(areas))
    assert f"True ({np.average(table.y, weights=table.w):.0%} of" in repr(fit)


def test_a_weighted_series_fits_its_weighted_changes():
    table = survey(200).drop(columns="b")
    table["y"] += 30 * np.random.default_rng(1).normal(size=200).cumsum()
    fit = quick(table, weights="w", time="rows", alpha=0)
    changes = table.diff()[1:]
    theirs = LinearRegression().fit(changes[["a"]], changes.y, table.w[1:])
    assert fit.model.is_of_changes and fit.coefficients.l1[1] == pytest.approx(theirs.coef_[0])
    assert np.average(fit.predictions(table, "l1").values, 0, table.w) == pytest.approx(
        np.average(table.y, 0, table.w)
    )
