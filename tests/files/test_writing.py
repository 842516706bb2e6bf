import csv

import openpyxl
import pyarrow.parquet
import pytest
from msgspec.structs import replace
from support import record

from arde import ArdeError
from arde.results import RESULT_SUFFIXES, StoredResults, write_results

COLUMNS = ["id", "review", "sentiment"]
HOSTILE = ["=1+1", "+1", "-bad lid", "@SUM(A1)", "'=x", "<r>&</r>", "a\x07_x0041_b", "#N/A"]
HOSTILE += ["<r>\x07</r>", "_x0041_x0042_", "_x0041_x0042_\x01", "_x0041\x01"]
RECORDS = [
    record(
        1,
        "Good tea, bad cake.",
        [("tea", "positive"), ("cake", "negative")],
        id="007",
        sentiment="mine",
    ),
    record(2, "Nothing to say.", id="008", sentiment=""),
    *(record(n, text, id="=A1", sentiment="-5") for n, text in enumerate(HOSTILE, 3)),
]


def write(path, records=RECORDS):
    write_results(path, records, COLUMNS, "review")
    return path


def essence(records):
    def kept(a):
        return a.term, a.start, a.end, a.sentiment, a.confidence, a.topic

    return [(r.row, r.text, r.fields, r.error, list(map(kept, r.aspects))) for r in records]


@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_results_read_back_whole(tmp_path, suffix):
    assert essence(StoredResults(write(tmp_path / f"a{suffix}"))) == essence(RECORDS)


def test_csv_has_a_line_for_each_aspect_and_no_formula(tmp_path):
    with write(tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    seen = [(x["id"], x["sentiment"], x["aspect"], x["arde_sentiment"]) for x in lines[:3]]
    assert seen == [
        ("007", "mine", "tea", "positive"),
        ("007", "mine", "cake", "negative"),
        ("008", "", "", ""),
    ]
    assert [x["review"] for x in lines[3:7]] == ["'" + text for text in HOSTILE[:4]]
    assert (lines[3]["id"], lines[3]["sentiment"]) == ("'=A1", "-5")


def test_xlsx_has_no_formula(tmp_path):
    book = openpyxl.load_workbook(write(tmp_path / "a.xlsx"))
    assert [cell.value for cell in book["Aspects"]["C"][4:10]] == HOSTILE[:6]
    assert {cell.data_type for row in book["Aspects"] for cell in row} == {"s", "n", "b"}


def test_xlsx_loses_nothing_past_excels_limits(tmp_path, monkeypatch):
    monkeypatch.setattr("arde.results.xlsx_file.MAX_ROWS", 5)
    long = "tea " + "🙂 words " * 30_000 + "cake"
    records = [
        *RECORDS,
        record(99, long, [("tea", "neutral"), ("cake", "neutral")], id="9", sentiment=""),
    ]
    path = write(tmp_path / "a.xlsx", records)
    book = openpyxl.load_workbook(path)
    assert {"Aspects 4", "Long text", "Long text 2"} <= set(book.sheetnames)
    cells = [
        cell for sheet in book for row in sheet.values for cell in row if isinstance(cell, str)
    ]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767
    assert essence(StoredResults(path)) == essence(records)


def test_parquet_keeps_types_and_late_columns(tmp_path):
    records = [
        record(1, "a", id=1, sentiment=1),
        record(2, "\ud800", id=2, sentiment="x", tags=["t"]),
    ]
    table = pyarrow.parquet.read_table(write(tmp_path / "a.parquet", records)).to_pydict()
    assert (table["id"], table["sentiment"]) == ([1, 2], ["1", "x"])
    assert (table["review"], table["tags"]) == (["a", "\ufffd"], [None, '["t"]'])


@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_a_newer_result_format_is_refused(tmp_path, suffix):
    path = write(tmp_path / f"a{suffix}", [replace(RECORDS[0], format=99)])
    with pytest.raises(ArdeError, match=r"format 99.*Upgrade"):
        list(StoredResults(path))
