import math

from whyzero.pipeline.files import Sheet, as_csv
from whyzero.pipeline.table import first, groups, parse_table, records, where

ROWS = [
    {"scenario": "007", "note": "-1 is text", "zeros": 3, "rate": 0.1 + 0.2, "passed": True},
    {"scenario": "NA", "note": "", "zeros": 4, "rate": math.inf, "passed": False},
    {"scenario": "=1+1", "note": "None", "zeros": 3, "rate": 1e-300, "passed": False},
]


def test_a_table_reads_back_as_it_was_written():
    found = [*map(vars, records(parse_table(as_csv(Sheet(ROWS, digits=17)))))]
    assert found == ROWS
    assert [*map(type, found[0].values())] == [str, str, int, float, bool]


def test_chosen_rows_are_numbered_from_zero():
    table = parse_table(as_csv(Sheet(ROWS)))
    assert where(table, passed=False, zeros=3).scenario[0] == "=1+1"
    assert first(table, passed=False).scenario == "NA"
    assert {key: [*rows.index] for key, rows in groups(table, "zeros").items()} == {
        3: [0, 1],
        4: [0],
    }
