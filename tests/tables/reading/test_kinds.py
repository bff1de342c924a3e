"""What each column is taken for, in files as people and their programs save them."""

import datetime as dt

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from designs import design_of
from reference import DATA

from whyzero.errors import Refusal
from whyzero.tables.notes import in_english

ROWS = 30
_rng = np.random.default_rng(0)
BASE = pd.DataFrame({"x": _rng.normal(size=ROWS).round(3), "y": _rng.normal(size=ROWS).round(3)})
DAYS = pd.date_range("2021-03-01", periods=ROWS, freq="5D")
AS_NUMBERS = (DAYS - pd.Timestamp("1970")).days.tolist()


def read(path, **options):
    return design_of(path, "y", **options)


def misread(name, **options):
    return read(DATA / "misread" / name, **options)


def column(design, name="c"):
    [found] = (each for each in design.columns if each.name == name)
    return found


def values(design, name="c"):
    return design.matrix[:, column(design, name).terms[name]].tolist()


@pytest.fixture
def with_column(tmp_path):
    def design(cells, suffix="csv", **options):
        table, path = BASE.assign(c=(list(cells) * ROWS)[:ROWS]), tmp_path / f"t.{suffix}"
        saver = {"csv": table.to_csv, "xlsx": table.to_excel, "parquet": table.to_parquet}
        saver[suffix](path, index=False)
        return read(path, **options)

    return design


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y %H:%M"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%Y年%m月%d日"),
    ],
)
def test_typed_dates_are_days(with_column, form):
    assert values(with_column(DAYS.strftime(form))) == AS_NUMBERS


@pytest.mark.parametrize(
    ("form", "step"),
    [
        *((form, "MS") for form in ("%b-%y", "%m/%Y", "%YM%m", "%Y-%m", "%B %Y", "%Y%m%d")),
        ("%G-W%V", "W-MON"),
    ],
)
def test_months_and_weeks_are_their_first_days(with_column, form, step):
    days = pd.date_range("1999-01-01", periods=ROWS, freq=step)
    assert values(with_column(days.strftime(form))) == (days - pd.Timestamp("1970")).days.tolist()


def test_quarters_typed_and_stored(with_column):
    quarters = pd.period_range("1960", periods=ROWS, freq="Q")
    days = (quarters.start_time - pd.Timestamp("1970")).days.tolist()
    assert values(with_column(quarters)) == values(with_column(quarters, "parquet")) == days
    assert values(with_column(quarters.strftime("Q%q %Y"))) == days


def test_years_of_two_digits_lie_together(with_column):
    born = pd.date_range("1925-03-20", periods=ROWS, freq="850D")
    assert values(with_column(born.strftime("%m/%d/%y"))) == values(with_column(born))


def test_durations_in_words(with_column):
    for cells in (["2h 15m", "1h 30m", "45m"], ["PT2H15M", "PT1H30M", "PT45M"]):
        assert values(with_column(cells))[:3] == [2.25, 1.5, 0.75]
    assert values(with_column(["5m", "7m"]))[:2] == [5, 7]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_stored_dates_durations_and_times(with_column, suffix):
    assert values(with_column(DAYS, suffix)) == AS_NUMBERS
    assert values(with_column(DAYS.date, suffix)) == AS_NUMBERS
    clock = [dt.time(hour % 24, 30) for hour in range(ROWS)]
    assert values(with_column(clock, suffix)) == [hour % 24 + 0.5 for hour in range(ROWS)]
    if suffix != "xlsx":  # pandas saves a duration there as a plain number
        spans = pd.to_timedelta(np.arange(ROWS) * 90, "min")
        assert values(with_column(spans, suffix)) == pytest.approx(np.arange(ROWS) * 1.5)


def test_day_and_month_that_could_swap_are_asked_for(with_column):
    cells = ["01/02/2020", "03/04/2020", "05/06/2020"]
    with pytest.raises(Refusal, match="day or its month first"):
        with_column(cells)
    assert values(with_column(cells, dates="day-first"))[0] == 18262 + 31
    assert values(with_column(cells, dates="month-first"))[0] == 18262 + 1


@pytest.mark.parametrize(
    "cells",
    [["13/02/2020", "02/14/2020"], ["13/02/2020", "2020-03-02 00:00:00", "2020-04-02 00:00:00"]],
    ids=["both orders", "half converted by a spreadsheet"],
)
def test_dates_in_rival_forms_are_refused(with_column, cells):
    varied = [cell.replace("2020", str(1990 + row)) for row in range(ROWS) for cell in cells]
    with pytest.raises(Refusal, match="is not a date like the rest"):
        with_column(varied)


def test_a_word_among_dates_is_empty_and_named(with_column):
    design = with_column(["ongoing", *DAYS.strftime("%Y-%m-%d")])
    assert (column(design).kind, column(design).empty_cells) == ("date", 1)
    assert "'ongoing' in row 2" in in_english(design.notes)[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["EU", "NA", ""],
        ["1", "2", "3+"],
        ["1Room", "2Room", "Loft"],
        ["50-", "55-", "60-"],
        ["0_no"] * 28 + ["1_yes", "2_maybe"],
        ["1", "1,2,3", "2"],
        ["2010-11", "2011-12", "2012-13"],
        ["Jan", "Feb", "March"],
        ["Bogot\u00e1", "Bogota\u0301", "Cali", "Lima"],
    ],
    ids=str,
)
def test_three_labels_are_three_levels(with_column, cells):
    found = column(with_column(cells))
    assert (found.kind, found.levels, len(found.terms)) == ("category", 3, 3)


def test_codes_with_a_letter_are_a_category(tmp_path):
    families = [*map(str, range(1, 50)), "36A"] * 4
    pd.DataFrame({"c": families, "y": np.arange(200) % 7}).to_csv(tmp_path / "t.csv", index=False)
    assert column(read(tmp_path / "t.csv")).levels == 50


def test_a_row_counter_with_gaps_is_no_feature(with_column):
    assert column(with_column(np.delete(np.arange(1, 40), [3, 4, 17, 20]))).excluded
    assert not column(with_column(range(1990, 2020))).excluded


def test_parquet_types_are_respected(tmp_path):
    table = BASE.assign(
        c=pd.Categorical([10, 20, 30] * 10), tags=[[1, 2]] * ROWS, key=np.arange(ROWS) ** 2
    )
    table.set_index("key").to_parquet(tmp_path / "t.parquet")
    design = read(tmp_path / "t.parquet")
    assert column(design).levels == 3
    assert "list" in column(design, "tags").excluded
    assert "index" in column(design, "key").excluded


@pytest.mark.parametrize("place", [4, 60, 300, -20, -2])
def test_a_damaged_parquet_file_is_called_that(tmp_path, place):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table(BASE), path, write_page_checksum=True)
    content = bytearray(path.read_bytes())
    content[place : place + 16 if place < -16 or place > 0 else None] = b"\xff" * 16
    path.write_bytes(content)
    with pytest.raises(Refusal, match=r"not a readable \.parquet"):
        read(path)


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_tables_written_by_r(tmp_path, separator):
    rows = [f'"{i + 1}",{x},"a b{i % 2}",{y}' for i, (x, y) in enumerate(BASE.to_numpy())]
    (tmp_path / "t.txt").write_text("\n".join(['"x","c","y"', *rows]).replace(",", separator))
    design = read(tmp_path / "t.txt")
    assert (values(design, "x"), design.target.tolist()) == (BASE.x.tolist(), BASE.y.tolist())


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-le", "utf-16"])
def test_wide_encodings(tmp_path, encoding):
    BASE.to_csv(tmp_path / "t.csv", index=False, encoding=encoding)
    assert values(read(tmp_path / "t.csv"), "x") == BASE.x.tolist()


def test_lone_quotes_lose_no_rows_but_long_cells_are_read(tmp_path, with_column):
    assert len(misread("ditto_marks.tsv").target) == 40
    commas = (DATA / "misread/ditto_marks.tsv").read_text().replace("\t", ",")
    (tmp_path / "ditto.csv").write_text(commas)
    with pytest.raises(Refusal, match=r"quotation mark in line \d+"):
        read(tmp_path / "ditto.csv")
    assert len(with_column(["FL, OH, PA, MI.\n\nRegister", "no"]).target) == ROWS


def test_every_bad_column_is_named_at_once(tmp_path):
    table = BASE.assign(a=["oops", *BASE.x[1:]], b=[*BASE.x[1:], "5 kg"])
    table.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(Refusal, match=r"(?s)2 columns.*'a': 'oops'.*'b': '5 kg'"):
        read(tmp_path / "t.csv")


def test_workbooks():
    assert "The sheet is Data." in in_english(misread("hidden_sheet.xlsx").notes)
    region = column(misread("merged.ods"), "region")
    assert (region.levels, region.empty_cells) == (4, 0)
    assert column(misread("excel_duration.xlsx"), "run_time").kind == "duration"
    assert column(misread("declared_category.parquet"), "b").levels == 4


@pytest.mark.parametrize("name", ["formula_no_value.xlsx", "formula_stored_zero.xlsx"])
def test_formulas_with_no_value_are_named(name):
    with pytest.raises(Refusal, match=r"formula.*has no value yet"):
        misread(name)
    assert misread(name, ignore=("b",)).matrix.shape[1] == 1


def test_a_target_of_formulas_is_named_too(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *([x, f"=A{i + 2}*2"] for i, x in enumerate(BASE.x))]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(Refusal, match="formula"):
        read(tmp_path / "t.xlsx")


def test_survey_answers_are_not_taken_for_decimals():
    with pytest.raises(Refusal, match="list of answers or a decimal"):
        misread("multi_select.csv")
