import json
import re

import pytest
from msgspec.structs import replace
from planted import CHARGED, LATE, review, studied
from support import record

from arde.report import write_report


def content(tmp_path, records, **asked):
    write_report(tmp_path / "r.html", studied(records, **asked))
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def test_an_aspects_spellings_fold_together(tmp_path):
    terms = enumerate(["The Batteries", "battery", "Battery"])
    data = content(tmp_path, [record(n, term, [(term, "negative")]) for n, term in terms])
    [aspect] = [subject for subject in data["subjects"] if subject["kind"] == "aspect"]
    assert (aspect["name"], len(aspect["complaints"])) == ("battery", 3)


def test_texts_are_sampled_while_counts_stay_exact(tmp_path, monkeypatch):
    monkeypatch.setattr("arde.report.reviews.TEXT_BYTES", 4000)
    records = [review(n, f"-{(CHARGED if n > 1494 else LATE)[n % 3]}") for n in range(1500)]
    data = content(tmp_path, records)
    problems = [subject for subject in data["subjects"] if subject["kind"] == "problem"]
    assert [len(problem["complaints"]) for problem in problems] == [1495, 5]
    assert len(json.dumps(data["reviews"], separators=(",", ":"))) <= 4001
    assert sum("twice" in text for _, _, text, _ in data["reviews"]) >= 2


def test_findings_keep_their_places_in_joined_and_shortened_texts(tmp_path):
    title = replace(review(1, "+Tasty food"), text_column="title")
    data = content(tmp_path, [title, review(1, "Well " * 9000, f"-{LATE[0]}")])
    [(_, _, text, findings)] = data["reviews"]
    assert [text[start:end] for start, end, *_ in findings] == ["Tasty food", LATE[0]]
    assert len(text) < 600


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_a_report_from_saved_results_equals_the_direct_one(cli, tmp_path, suffix):
    source, saved, direct = tmp_path / "a.csv", tmp_path / f"out{suffix}", tmp_path / "direct.html"
    source.write_text("Shop,date,stars,review\nA,2026-01-05,5,Great food\nB,2026-03-05,1,Hello\n")
    assert cli("analyze", source, "-o", saved, "--report", direct, "--by", "shop").code == 0
    assert cli("report", saved, "--by", "shop").code == 0
    assert (tmp_path / "out.html").read_text() == direct.read_text().replace("a.csv", saved.name)
    cli("report", source).refused("not a result of arde")
