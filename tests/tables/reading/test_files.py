import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from designs import design_of

from whyzero.errors import Refusal
from whyzero.tables.reading import delimited, regular

_rng = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "größe": _rng.normal(0, 2, 30).round(2),
        "price": _rng.uniform(500, 9000, 30).round(2),
        "town": _rng.choice(["Köln", "São Paulo", "Zürich, Altstadt"], 30),
        "member": _rng.choice(["no", "yes"], 30),
        "Net revenue": _rng.normal(2000, 900, 30).round(2),
    }
)
CLEAN.loc[3, "größe"] = np.nan
NUMBERS = CLEAN.select_dtypes("number")


def csv(table=CLEAN, **options):
    return table.to_csv(index=False, **options)


def spelled(style):
    return csv(CLEAN.assign(price=CLEAN.price.map(style)))


@pytest.fixture
def read(tmp_path):
    def design(content, name="table.csv", target="Net revenue", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return design_of(tmp_path / name, target, **options)

    return design


def assert_same(design, clean):
    assert design.columns == clean.columns
    np.testing.assert_allclose(design.matrix, clean.matrix, rtol=1e-15)
    assert np.array_equal(design.target, clean.target)


TOTALS = (
    f"{CLEAN['größe'].sum():.2f},{CLEAN.price.sum():.2f},Total,,{CLEAN['Net revenue'].sum():.2f}\n"
)


def subtotal(rows):
    return f",,Subtotal,,{rows['Net revenue'].sum():.2f}\n"


SAVED_AS = {
    "tabs": csv(sep="\t"),
    "decimal commas": csv(sep=";", decimal=","),
    "quoted decimal commas": csv(decimal=","),
    "byte-order mark": csv(lineterminator="\r\n").encode("utf-8-sig"),
    "windows": csv(sep=";", decimal=",").encode("cp1252"),
    "utf-16": csv(sep="\t").encode("utf-16"),
    "title": "Sales, by town\nNet revenue\n\n" + csv(),
    "excel's hint": "sep=;\n" + csv(sep=";"),
    "empty rows": csv().replace("\n", "\n\n,,,,\n", 4),
    "empty columns": csv(lineterminator=",,\n"),
    "header twice": csv(CLEAN[:10]) + csv(CLEAN[10:]),
    "spaces": csv(sep="|").replace("|", " | "),
    "NA": csv(na_rep="N/A"),
    "footnote": csv() + "Source: made up\n",
    "totals": csv() + TOTALS,
    "autosum": csv() + f",,,,{CLEAN['Net revenue'].sum():.2f}\n",
    "total and average": csv() + TOTALS + f",,Average,,{CLEAN['Net revenue'].mean():.2f}\n",
    "subtotals": csv(CLEAN[:10])
    + subtotal(CLEAN[:10])
    + csv(CLEAN[10:], header=False)
    + subtotal(CLEAN[10:])
    + TOTALS,
    "two files": "\ufeff" + csv(CLEAN[:10]) + "\ufeff" + csv(CLEAN[10:]),
    "a line of settings": "Target:,Net revenue\n" + csv(),
    "errors": csv(na_rep="#DIV/0!"),
    "close units": spelled("{}m²".format),
    "currency code": spelled("CHF {}".format),
    "currency": spelled("${:,.2f}".format),
    "euros": spelled(lambda price: f"{price:_.2f} €".replace(".", ",").replace("_", ".")),
    "units": spelled("{} kg".format),
    "per cent": spelled(lambda price: f"{100 * price:.0f}%"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_file_reads_as_the_clean_one(read, form):
    assert_same(read(SAVED_AS[form], target=" net  REVENUE "), read(csv()))


@pytest.mark.parametrize("title", ["", "Results, 2024, final\n\n", "Results; final;;\n;;\n"])
@pytest.mark.parametrize(
    "table",
    [NUMBERS, NUMBERS.iloc[:, 1:], NUMBERS.iloc[:, 1:].round()],
    ids=["three", "two", "whole"],
)
def test_numbers_alone_with_semicolons(read, title, table):
    assert_same(read(title + csv(table, sep=";", decimal=",")), read(csv(table)))


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-8"])
def test_chinese(read, encoding):
    names = ["年齡", "體重", "收入"] if encoding == "big5" else ["年龄", "体重", "收入"]
    text = csv(pd.concat([NUMBERS] * 50).set_axis(names, axis=1))
    assert [column.name for column in read(text.encode(encoding), target="收入").columns] == names[
        :2
    ]


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return file.getvalue()


def test_excel_and_parquet(read):
    table = CLEAN.assign(price=(CLEAN.price / 1000).round(3), member=CLEAN.member == "yes")
    clean = read(csv(table))
    assert_same(read(table.astype({"town": "category"}).to_parquet(), "t.parquet"), clean)
    assert_same(read(workbook(notes=pd.DataFrame({"about": ["x"]}), data=table), "t.xlsx"), clean)
    two = workbook(old=table[:20], New=table)
    assert_same(read(two, "t.xlsx", sheet="new"), clean)
    with pytest.raises(Refusal, match="'old', 'New' all have that target"):
        read(two, "t.xlsx")


def test_terms_and_exclusions(read):
    table = CLEAN.assign(
        row=range(1, 31),
        code=[f"K{n}" for n in range(30)],
        same=0.1,
        year=range(1990, 2020),
        note="x",
    )
    table.loc[[5, 9], "Net revenue"] = np.nan
    design = read(csv(table), ignore=("NOTE",))
    assert {
        column.name: [*column.terms] or column.excluded.partition(":")[0]
        for column in design.columns
    } == {
        "größe": ["größe"],
        "price": ["price"],
        "town": ["town=Köln", "town=São Paulo", "town=Zürich, Altstadt"],
        "member": ["member=yes"],
        "row": "an identifier",
        "code": "an identifier",
        "same": "constant",
        "year": ["year"],
        "note": "ignored on request",
    }
    assert len(design.target) == 28
    assert design.notes == [("no_target", {"count": 2})]
    assert design.columns[0].empty_cells == 1


def test_a_data_cell_is_not_taken_for_the_header(read):
    table = pd.DataFrame({"founded": 2015 + np.arange(30) % 9, "2020": CLEAN.price})
    assert np.array_equal(read(table.to_csv(), target="2020").target, CLEAN.price)


def test_levels_that_look_like_summaries_stay(read):
    table = CLEAN.assign(town=["total", "average", "poor"] * 10)
    assert len(read(csv(table)).target) == 30


def test_declared_categories(read):
    table = CLEAN.assign(town=["NA", "EU"] * 15, member=["1", "2", "3+"] * 10)
    *_, town, member = read(csv(table), categories=("town", "member")).columns
    assert ([*town.terms], len(member.terms)) == (["town=NA"], 3)


def test_merged_cells_and_a_dictionary_sheet(read):
    table = CLEAN.assign(town=np.repeat(["north", "south", "west"], 10))
    dictionary = pd.DataFrame({"column": CLEAN.columns, "meaning": "…"})
    book, file = (
        openpyxl.load_workbook(io.BytesIO(workbook(about=dictionary, data=table))),
        io.BytesIO(),
    )
    for top in (4, 14, 24):
        book["data"].merge_cells(f"D{top}:D{top + 9}")
    book.save(file)
    assert_same(read(file.getvalue(), "t.xlsx"), read(csv(table)))


def test_a_workbook_with_numbers_as_text_and_as_numbers(read):
    stored = np.arange(1001, 1031) / 1000
    table = pd.DataFrame({"a": stored, "b": ["1.250", 669] * 15, "Net revenue": ["2,5", "3"] * 15})
    assert read(workbook(data=table), "t.xlsx").matrix[0].tolist() == [1.001, 1250]


def large_files():
    table = pd.concat([CLEAN] * 4).assign(code=[1.25, 2.5] * 60, mass=[1.234, 2.345] * 60)
    text = csv(table)
    yield from (text, text + "\n\n", text.replace("\n", "\r\n").encode("utf-8-sig"))
    yield from (
        csv(table, sep=";", decimal=",").encode("cp1252"),
        csv(table, quoting=2, na_rep="NA"),
    )
    for odd_line in ("", ",,,,,,", text.partition("\n")[0], "1,2,Köln", '1,2, "Köln",no,3,4,5'):
        yield text + odd_line + "\n1,2,Köln,no,3,4,5\n"
    for bad_line in (
        "1,oops,Köln,no,3,4,5",
        '1,2,"Köln,no,3,4,5\n1,2,Köln",no,3,4,5',
        "1,2,a,no,3,4,5,6",
    ):
        yield text + bad_line + "\n"


def test_a_large_file_reads_as_it_does_row_by_row(read, monkeypatch):
    def outcome(content):
        try:
            design = read(content, categories=("code",))
        except Refusal as refusal:
            return str(refusal)
        return design.columns, design.matrix.tobytes(), design.target.tobytes(), design.notes

    monkeypatch.setattr(regular, "MIN_BYTES", 0)
    monkeypatch.setattr(regular, "BLOCK_BYTES", 1000)
    by_arrow, original = [], delimited.read_regular
    for content in large_files():
        monkeypatch.setattr(
            delimited,
            "read_regular",
            lambda *given: by_arrow.append(original(*given)) or by_arrow[-1],
        )
        quickly = outcome(content)
        monkeypatch.setattr(delimited, "read_regular", lambda *given: None)
        assert quickly == outcome(content)
    assert [grid is not None for grid in by_arrow] == [True] * 5 + [False] * 8


def test_long_keys_stay_apart(read):
    table = CLEAN.assign(key=10**17 + np.arange(30) // 2)
    assert read(table.to_parquet(), "t.parquet", group="key").groups.max() == 14


THOUSANDS = csv(
    pd.DataFrame({"x": [f"{n},250" for n in range(1, 13)], "Net revenue": np.arange(12) % 5}),
    sep=";",
)


def test_an_option_settles_what_is_ambiguous(read):
    assert [read(THOUSANDS, decimal=mark).matrix[0, 0] for mark in ".,"] == [1250, 1.25]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (THOUSANDS, {}, "row 2, column 'x': '1,250' could be 1250 or 1.25"),
        (
            csv().replace(str(CLEAN.price[6]), "soon"),
            {},
            "row 8, column 'price': 'soon' is not a number",
        ),
        (spelled("{} kg".format).replace(f"{CLEAN.price[6]} kg", "soon"), {}, "row 8.*'soon'"),
        (spelled("${}".format).replace("$", "€", 1), {}, "row 2, column 'price': '€"),
        (csv().replace(str(CLEAN.price[6]), "6%"), {}, "row 8.*'6%'"),
        ("x\tNet revenue\n" + "669\t1\n2.342\t2\n" * 5, {}, "'2.342' could be"),
        (workbook(s=CLEAN.assign(price="1,130")), {"name": "t.xlsx"}, "'1,130' could be"),
        (csv(CLEAN.assign(price=CLEAN.price * 1e-170)), {}, "must lie between"),
        ("Sales, 2020\n" + csv(), {"target": "revenue"}, "Near names: 'Net revenue'"),
        (csv(CLEAN[:0]), {}, "too few rows"),
        (csv(), {"sheet": "one"}, "not a workbook"),
        (csv(), {"target": "revenue"}, "no column 'revenue'. Near names: 'Net revenue'"),
        (csv(), {"ignore": ("prize",)}, "Near names: 'price'"),
        (csv(), {"target": "town"}, "too few rows have town = Köln: 7"),
        (csv(CLEAN.assign(**{"Net revenue": 0.7})), {}, "is constant"),
        (csv(CLEAN[:6]), {}, "too few rows.*need 7"),
        (csv(), {"group": "town"}, "too few groups"),
        (csv().replace("member", "price"), {}, "more than one column is called 'price'"),
        (csv() + "1,2,a,b,3,4\n", {}, "row 32 has 6 cells"),
        (csv(NUMBERS) + '1,"2,3\n4,5,6\n', {}, "quotation mark"),
        (csv().encode("cp1252"), {"encoding": "utf-8"}, "encoding"),
        ("", {}, "empty"),
        (bytes(range(256)) * 9, {}, "not text"),
        (csv(), {"name": "t.xlsx"}, "not a readable .xlsx"),
        (csv(), {"name": "t.parquet"}, "not a readable .parquet"),
        (
            ",".join(map(str, range(21_000))) + ",Net revenue\n" + "1," * 21_000 + "1\n",
            {},
            "limit of 20,000 columns",
        ),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(read, content, options, message):
    with pytest.raises(Refusal, match=message):
        read(content, **options)
