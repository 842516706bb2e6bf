"""Several text columns, several files and archives, and what a column asks."""

import gzip
import zipfile

import pytest
from support import pairs

import arde
from arde import Aspect, Document, Finding, Sentiment
from arde.analysis.leaning import leaning
from arde.results import RESULT_SUFFIXES, StoredResults
from arde.tables.names import leaning_of

POSITIVE, NEUTRAL, NEGATIVE = Sentiment
SURVEY = "id,Pros,Cons\n7,The food was great.,parking\n8,N/A,The bed was awful.\n"


def analysed(nlp, folder, sources, suffix=".jsonl", **options):
    output = folder / f"out{suffix}"
    count = arde.analyze_file(sources, output, nlp=nlp, **options)
    records = list(StoredResults(output))
    assert count == len(records)
    return records


@pytest.mark.weights
@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_a_record_for_each_row_and_text_column(nlp, tmp_path, suffix):
    (tmp_path / "a.csv").write_text(SURVEY)
    records = analysed(nlp, tmp_path, tmp_path / "a.csv", suffix)
    assert [
        (r.row, r.text_column, r.text, r.fields, r.answered, [f.sentiment for f in r.findings])
        for r in records
    ] == [
        (1, "Pros", "The food was great.", {"id": "7"}, True, [POSITIVE]),
        (1, "Cons", "parking", {"id": "7"}, True, [NEGATIVE]),
        (2, "Pros", "N/A", {"id": "8"}, False, []),
        (2, "Cons", "The bed was awful.", {"id": "8"}, True, [NEGATIVE]),
    ]


def test_the_flags_are_repeatable(cli, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("Export\nTitle,Body\nHot,Great tea.\n")
    flags = "--text-column", "title", "--text-column", "body", "--header-row", 2
    records = cli("analyze", tmp_path / "a.csv", tmp_path / "b.csv", *flags).records
    assert [(r["row"], r["text_column"], r["fields"]["file"]) for r in records] == [
        (row, column, name)
        for row, name in ((1, "a.csv"), (2, "b.csv"))
        for column in ("Title", "Body")
    ]


def test_files_of_several_kinds_share_their_columns(nlp, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"Stars,review\n5,Great tea.\n"))
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("../may.csv", "stars;Comment\n1;Cold soup.\n")
        archive.writestr("x/june.jsonl", '{"file": "mine", "review": "Hard bed."}')
        archive.writestr("__MACOSX/._may.csv", b"\x00\x05")
        archive.writestr("README.txt", "Thanks for the export.")
    records = analysed(nlp, tmp_path, [tmp_path / "a.csv.gz", tmp_path / "b.zip"])
    assert [(r.row, r.text, r.fields) for r in records] == [
        (1, "Great tea.", {"Stars": "5", "file (2)": "a.csv.gz"}),
        (2, "Cold soup.", {"Stars": "1", "file (2)": "../may.csv"}),
        (3, "Hard bed.", {"file": "mine", "file (2)": "x/june.jsonl"}),
    ]


def test_bad_inputs_are_refused_before_any_work(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = b"review\n" + b"Great tea.\n" * 1000
    (tmp_path / "a.csv").write_bytes(content)
    (tmp_path / "numbers.csv").write_text("a,b\n1,2\n")
    (tmp_path / "a.gz").write_bytes(gzip.compress(content))
    (tmp_path / "cut.gz").write_bytes(gzip.compress(content)[:-12])
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.csv", content)
    outcome = cli("analyze", "a.csv", "numbers.csv")
    outcome.refused("In numbers.csv, no column")
    assert outcome.out == ""
    cli("analyze", "a.csv", "./a.csv").refused("given twice")
    cli("analyze", "a.csv", "--header-row", "top").refused("or none")
    cli("analyze", "cut.gz").refused("cut.gz cannot be unpacked")
    monkeypatch.setattr("arde.tables.archives.MAX_UNPACKED_BYTES", 10_000)
    for name in ("a.gz", "a.zip"):
        cli("analyze", name).refused("unpacks to more than the limit")


def test_the_layout_and_unreadable_rows_are_told(cli, tmp_path):
    (tmp_path / "a.csv").write_text(
        "Export\nday,stars,review,reply\n2026-01-05,1,Cold soup.,We will do better.\n"
        "2026-01-06,2,La sopa estaba fría y el camarero tardó mucho en traer la cuenta.,\n"
    )
    said = cli("analyze", tmp_path / "a.csv", "-o", tmp_path / "out.csv").err
    assert "'review'; dates from 'day'; ratings from 'stars', under the header on line 2" in said
    assert "ratings are read on a scale of 1 to 5" in said
    assert "Not analysed: 'reply'" in said
    assert "1 of 2 rows are in a language that this model cannot read" in said


@pytest.mark.parametrize(
    ("side", "names"),
    [
        (POSITIVE, ["Pros", "Positive_Review", "What did you like most?", "What did we do well?"]),
        (NEGATIVE, ["cons", "Dislikes", "What did you like least?", "What didn't you like?",
                    "How could we improve?", "What could we do better?", "What was not so good?"]),
        (None, ["review", "Pros and cons", "How good was it?", "Anything you would like to add?",
                "How did you like it?", "Were you satisfied or dissatisfied?", "consumer.text"]),
    ],
)  # fmt: skip
def test_what_a_column_asks_for(side, names):
    assert {name: leaning_of(name) for name in names} == dict.fromkeys(names, side)


def document(text, term, sentiment, confidence):
    common = {"sentiment": sentiment, "confidence": confidence}
    start = text.index(term)
    aspect = Aspect(term=term, start=start, end=start + len(term), normal={}, context={}, **common)
    finding = Finding(text=text, start=0, end=len(text), aspect=aspect, **common)
    return Document(
        text=text, aspects=[aspect], not_mentioned=[], calibrated=True, findings=[finding]
    )


@pytest.mark.parametrize(
    ("text", "said", "confidence", "after"),
    [
        ("We had the coffee", NEUTRAL, 0.9, NEGATIVE),
        ("The coffee", POSITIVE, 0.9, NEGATIVE),
        ("Better coffee", POSITIVE, 0.9, NEGATIVE),
        ("Such coffee", POSITIVE, 0.5, NEGATIVE),
        ("The coffee was superb", POSITIVE, 0.9, POSITIVE),
        ("Nothing, I only had coffee", NEUTRAL, 0.9, NEUTRAL),
    ],
)
def test_answers_under_cons(text, said, confidence, after):
    result = leaning(document(text, "coffee", said, confidence), NEGATIVE, None)
    assert (pairs(result), result.findings[0].sentiment) == ([("coffee", after)], after)
    assert result.calibrated == (after == said)


@pytest.mark.parametrize(
    ("alone", "found"),
    [((0.1, 0.8, 0.1), True), ((0.5, 0.3, 0.2), True), ((0.9, 0.05, 0.05), False)],
)
def test_a_bare_answer_becomes_a_finding_unless_it_clearly_praises(alone, found):
    nlp = arde.from_function(lambda questions: [alone] * len(questions))
    bare = Document(text=" so far ", aspects=[], not_mentioned=[], calibrated=True)
    findings = leaning(bare, NEGATIVE, nlp).findings
    assert [(f.text, f.start, f.aspect, f.sentiment) for f in findings] == (
        [("so far", 1, None, NEGATIVE)] * found
    )
    assert leaning(bare, NEGATIVE, None) == bare  # as when aspects are given
