import json
import random
import re
from datetime import date

import pytest
from support import record

from arde.report import ReportOptions, write_report
from arde.tables.dates import DateOrder, Periods, find_date_column, read_date


def content(tmp_path, records, **options):
    write_report(tmp_path / "r.html", records, ReportOptions(**options))
    page = (tmp_path / "r.html").read_text()
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


@pytest.mark.parametrize(
    "cell",
    ["2026-03-14", "2026/3/14 10:00", "2026-03-14T23:00:00Z", "14/03/2026", "14.3.26",
     "14 March 2026", "Sat, Mar 14th, 2026", "14-Mar-26", 20260314,
     1773500000, "1773500000000", "46095"],
)  # fmt: skip
def test_date_spellings(cell):
    assert read_date(cell).day_first == date(2026, 3, 14)


def test_a_column_of_ids_is_not_taken_for_dates():
    assert find_date_column([{"id": "46095", "stay": "2026-03-14"}]) == "stay"
    assert find_date_column([{"id": "46095", "update": "no"}]) is None


@pytest.mark.parametrize(
    ("last", "order", "first_period"),
    [
        ("25/12/2026", None, "Apr 2026"),
        ("12/25/2026", None, "Mar 2026"),
        ("11/12/2026", DateOrder.DAY_FIRST, "Apr 2026"),
        ("11/12/2026", DateOrder.MONTH_FIRST, "Mar 2026"),
    ],
)
def test_the_whole_column_or_the_flag_settles_the_order(tmp_path, last, order, first_period):
    records = [record(1, "a", date="03/04/2026"), record(2, "b", date=last)]
    assert content(tmp_path, records, date_order=order)["periods"][0] == first_period


@pytest.mark.parametrize("dates", [("03/04/2026", "11/12/2026"), ("25/12/2026", "12/25/2026")])
def test_an_unsettled_order_is_never_guessed(tmp_path, dates, caplog):
    records = [record(n, "a", date=cell) for n, cell in enumerate(dates)]
    assert content(tmp_path, records)["periods"] == []
    assert "--date-order" in caplog.text
    assert "--date-order" in (tmp_path / "r.html").read_text()


def test_periods_have_no_gaps():
    periods = Periods([date(2025, 11, 30), date(2026, 4, 1)], reviews=2)
    assert periods.labels == [
        "Nov 2025",
        "Dec 2025",
        "Jan 2026",
        "Feb 2026",
        "Mar 2026",
        "Apr 2026",
    ]


def test_spellings_fold_together(tmp_path):
    terms = ["The Batteries", "battery", "Battery"]
    data = content(tmp_path, [record(1, term, [(term, "negative")]) for term in terms])
    assert [aspect["name"] for aspect in data["aspects"]] == ["battery"]
    assert data["counts"][0][4:] == [0, 0, 3]


def test_quotes_are_sampled_while_counts_stay_exact(tmp_path, monkeypatch):
    for name, size in (("QUOTE_BYTES", 9000), ("UNEXPLAINED_BYTES", 2000), ("COUNT_BYTES", 3000)):
        monkeypatch.setattr(f"arde.report.content.{name}", size)
    rng = random.Random(0)
    terms = ["lid"] * 1500 + [f"part{rng.randrange(300)}" for _ in range(500)]
    records = [
        record(n, f"The {term} <broke>.", [(term, "negative")]) for n, term in enumerate(terms)
    ]
    data = content(tmp_path, records + [record(n, "Hello.") for n in range(500)])
    assert sum(row[6] for row in data["counts"]) == 2000
    assert data["counts"][0][6] == 1500
    assert sorted(row[3] for row in data["reviews"]) == [500, 2000]
    assert len(json.dumps([data["quotes"], data["unexplained"], data["counts"]])) < 16_000
    assert {quote[0] for quote in data["quotes"]} == set(range(len(data["aspects"])))


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_a_report_from_saved_results_equals_the_direct_one(cli, tmp_path, suffix):
    (tmp_path / "a.csv").write_text(
        "Shop,date,review\nA,2026-01-05,Great food\nB,2026-03-05,Hello\n"
    )
    saved, direct = tmp_path / f"out{suffix}", tmp_path / "direct.html"
    assert (
        cli("analyze", tmp_path / "a.csv", "-o", saved, "--report", direct, "--by", "shop").code
        == 0
    )
    assert cli("report", saved, "--by", "shop").code == 0
    assert (tmp_path / "out.html").read_text() == direct.read_text().replace("a.csv", saved.name)
    cli("report", tmp_path / "a.csv").refused("not a result of arde")
