"""A frame gives what its CSV file gives, whatever its library, types and labels."""

import datetime as dt
import unicodedata

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from designs import design_of
from reference import DATA

from whyzero import cross_validate, fit_table
from whyzero.tables.reading.grid import tidy_cells

ROWS = 60
_rng = np.random.default_rng(0)
CODES = np.arange(ROWS) % 3
BASE = pd.DataFrame({"x": _rng.normal(size=ROWS), "y": 3 * CODES + _rng.normal(size=ROWS)})


def quick(table, target="y", **options):
    return fit_table(table, target, repeats=1, progress=False, **options)


def days(table, name="c"):
    design = design_of(table)
    [column] = (each for each in design.columns if each.name == name)
    return design.matrix[:, column.terms[name]]


LEVELS = {
    "dates": pd.date_range("2024-01-01", periods=3),
    "date objects": pd.Index([dt.date(2024, 1, day) for day in (1, 2, 3)]),
    "moments": pd.date_range("2024-01-01", periods=3, freq="12h"),
    "zoned": pd.date_range("2024-01-01", periods=3, tz="Asia/Tokyo"),
    "durations": pd.to_timedelta([24, 36, 48], "h"),
    "times of day": pd.Index([dt.time(hour, 30) for hour in (1, 2, 3)]),
    "float32": pd.Index(np.float32([0.1, 0.2, 0.7])),
    "float64": pd.Index([1.0, 2.0, 2.5]),
    "quarters": pd.period_range("2024Q1", periods=3, freq="Q-MAR"),
    "years": pd.period_range("2024", periods=3, freq="Y"),
    "intervals": pd.interval_range(0, 3),
}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("as_dtype", [False, True])
def test_a_level_has_one_name_in_a_frame_and_in_its_file(tmp_path, name, as_dtype):
    table = BASE.assign(c=LEVELS[name][CODES])
    table = table.astype({"c": "category"}) if as_dtype else table
    table.to_csv(tmp_path / "all.csv", index=False)
    table[:1].to_csv(tmp_path / "one.csv", index=False)
    of_frame = quick(table, categories=[] if as_dtype else "c")
    expected = of_frame.predict(table)
    assert np.ptp(expected) > 4
    assert not of_frame.coefficients.term.str.contains("19723|0.1000").any()
    assert of_frame.predict(tmp_path / "all.csv") == pytest.approx(expected)
    assert of_frame.predict(tmp_path / "one.csv") == pytest.approx(expected[:1])
    assert quick(tmp_path / "all.csv", categories="c").predict(table) == pytest.approx(expected)


@pytest.mark.parametrize("period", ["Q-MAR", "Y-JUN", "W-SUN", "W-WED", "2M", "D", "h", "15min"])
def test_a_period_is_its_start(tmp_path, period):
    periods = pd.Series(pd.period_range("1968-03-06", periods=ROWS, freq=period)).mask(CODES == 1)
    expected = (periods.dt.start_time - pd.Timestamp("1970")) / pd.Timedelta(days=1)
    BASE.assign(c=periods).to_parquet(tmp_path / "t.parquet")
    for table in (BASE.assign(c=periods), tmp_path / "t.parquet"):
        assert days(table) == pytest.approx(expected.to_numpy(), nan_ok=True)


@pytest.mark.parametrize("period", ["Q-MAR", "Y", "Y-JUN"])
def test_periods_in_a_file_are_those_of_the_fitted_frame(tmp_path, period):
    table = BASE.assign(c=pd.period_range("2020-05", periods=3, freq=period)[CODES])
    table.to_csv(tmp_path / "t.csv", index=False)
    found = quick(table)
    assert found.predict(tmp_path / "t.csv") == pytest.approx(found.predict(table))


def test_weeks_stored_and_typed(tmp_path):
    path = DATA / "misread/weekly_periods.parquet"
    pd.read_parquet(path).to_csv(tmp_path / "t.csv", index=False)
    first = (dt.date(2023, 3, 6) - dt.date(1970, 1, 1)).days
    assert days(path, "week").min() == days(tmp_path / "t.csv", "week").min() == first


@pytest.mark.parametrize(
    "cells",
    [[1, "a", None], [{"a": 1}, 2, "b"], [1j, 2j, 3], [2**70, 1, 2.5], ["\ud800", 1, object()]],
    ids=range(5),
)
@pytest.mark.parametrize("place", ["column", "category", "index"])
def test_what_takes_no_part_refuses_nothing(cells, place):
    odd = pd.Series(cells * (ROWS // 3), dtype=object)
    if place == "index":
        found = quick(BASE.set_axis(pd.Index(odd)))
    else:
        odd = odd.astype("category") if place == "category" and cells[1] == "a" else odd
        found = quick(BASE.assign(odd=odd), ignore="odd")
    assert found.coefficients.equals(quick(BASE).coefficients)


@pytest.mark.parametrize(
    "labels",
    [
        pd.RangeIndex(4),
        pd.date_range("2020", periods=4),
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
        pd.Index([0.5, True, "c", 7], dtype=object),
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_any_label_names_its_column(labels):
    table = BASE.assign(c=CODES, other=BASE.x**2).set_axis(labels, axis=1)
    found = quick(table, labels[1], categories=labels[2], ignore=labels[3:], keep=[labels[0]])
    assert found.features.verdict.tolist() == ["kept", "kept", "excluded"]
    assert found.features.levels.tolist() == [0, 3, 0]
    assert len(found.predict(table)) == ROWS


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, pa.record_batch])
def test_other_frames_give_what_pandas_gives(convert):
    table = BASE.assign(
        town=np.array(["Köln", "Bonn", None])[CODES],
        band=pd.Categorical(np.array(["low", "high"])[np.arange(ROWS) % 2]),
        day=pd.Timestamp("2020") + pd.to_timedelta(_rng.permutation(ROWS), "D"),
        flag=BASE.x > 1,
        count=pd.array([None, None, *_rng.integers(0, 9, ROWS - 2)], "Int64"),
    )
    expected, other = quick(table), convert(table)
    assert quick(other).features.equals(expected.features)
    assert np.array_equal(*(expected.predictions(each, "l2").values for each in (other, table)))


def test_polars_types():
    table = pl.from_pandas(BASE).with_columns(
        band=pl.Series([*"abc"] * 20, dtype=pl.Enum([*"abc"])),
        tags=pl.Series([[1]] * ROWS),
        nothing=None,
    )
    assert quick(table).features.verdict[1:].tolist() == ["kept", "excluded", "excluded"]
    assert cross_validate(table["x", "y"], CODES).chosen == cross_validate(BASE, CODES).chosen
    for wrong in (table.lazy(), BASE.x, BASE.to_numpy()):
        with pytest.raises(TypeError, match="give a DataFrame"):
            quick(wrong)


@pytest.mark.parametrize(
    ("encoding", "level"),
    [("cp1252", "Köln"), ("cp1250", "Łódź"), ("gb18030", "北京"), ("cp1251", "Омск")],
)
def test_new_rows_may_be_in_a_code_page_that_lacks_other_levels(tmp_path, encoding, level):
    towns = np.array(["Köln", "Łódź", "北京", "Омск"])[np.arange(ROWS) % 4]
    table = BASE.assign(town=towns, y=BASE.y + 9 * (towns == level))
    found, new = quick(table), table[towns == level][:2]
    new.to_csv(tmp_path / "new.csv", index=False, encoding=encoding)
    assert found.predictions(tmp_path / "new.csv", "l1").values == pytest.approx(found.predict(new))


def test_accents_are_composed():
    apart = unicodedata.normalize("NFD", "Bogotá 한국")
    assert tidy_cells(pa.chunked_array([[apart], [" a"]])).to_pylist() == ["Bogotá 한국", "a"]
