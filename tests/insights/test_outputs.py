"""The command, the function and the workbook give the same answers."""

import json

import msgspec
import openpyxl
import pytest
from planted import review

import arde
from arde.results import StoredResults, write_results


def saved(path, records):
    plain = path.with_name(f"plain-{path.stem}.jsonl") if path.suffix == ".xlsx" else path
    write_results(plain, records, [*records[0].fields, "review"], "review")
    if plain != path:
        arde.find_insights(plain, output=path)
    return path


@pytest.fixture(scope="module")
def results(year, tmp_path_factory):
    return saved(tmp_path_factory.mktemp("results") / "year.jsonl", year)


@pytest.mark.slow
def test_json_and_python_agree(cli, results, study):
    printed = json.loads(cli("insights", results, "--by", "SHOP", "--json").out)
    assert arde.find_insights(results, by="shop") == study.answers
    assert printed == msgspec.to_builtins(study.answers)
    theme, change = printed["themes"][0], printed["changes"][0]
    assert {"name", "general", "complaint_rows", "praise_rows", "request_rows"} <= theme.keys()
    assert theme["problems"][0]["rating_effect"].keys() == {"points", "low", "high"}
    assert {"theme", "problem", "before", "after"} <= change.keys()
    assert change["since"] == "2026-09-01"


@pytest.mark.slow
def test_the_terminal_gives_the_answers_and_saves_topics(cli, results, study, tmp_path):
    shown = cli("insights", results, "--by", "shop", "--save-topics", tmp_path / "t.toml").out
    first = study.answers.fix_first[0]
    line = next(line for line in shown.splitlines() if first.problem in line)
    assert f" {first.reviews} " in line
    assert "stars lower" in line
    for phrase in (
        "of 2,000 reviews",
        "since Sep 2026",
        "Leeds",
        "dark mode",
        "'rating'",
        "'date'",
    ):
        assert phrase in shown
    again = json.loads(cli("insights", results, "--topics", tmp_path / "t.toml", "--json").out)
    assert again["fix_first"] == msgspec.to_builtins(study.answers.fix_first)


@pytest.mark.slow
def test_the_workbook_opens_on_the_answers(year, study, tmp_path):
    book = openpyxl.load_workbook(saved(tmp_path / "a.xlsx", year))
    first = study.answers.fix_first[0]
    assert book.active.title == "Fix first"
    assert list(book.active.values)[1][:5] == (
        *(first.theme, first.problem, first.reviews, first.reviews / 2000),
        first.rating_effect.points,
    )
    assert {"Themes", "Changes", "Requests", "Notes"} <= set(book.sheetnames)


def test_a_customers_words_stay_text_everywhere(cli, tmp_path):
    words = '=HYPERLINK("x") [/bold] \x1b[31m \\ \x7f parcel lost'
    records = [review(row, f"-{words}", shop="A") for row in (1, 2)]
    book = openpyxl.load_workbook(saved(tmp_path / "a.xlsx", records))
    assert "HYPERLINK" in book["Fix first"]["B2"].value
    assert book["Fix first"]["B2"].data_type == "s"
    results = saved(tmp_path / "a.jsonl", records)
    shown = cli("insights", results, "--save-topics", tmp_path / "t.toml").out
    assert "[/bold]" in shown
    assert "\x1b" not in shown
    assert arde.find_insights(results, topics=tmp_path / "t.toml").fix_first[0].reviews == 2


def test_bad_requests_are_refused_before_anything_is_replaced(cli, results, tmp_path):
    topics = tmp_path / "t.toml"
    topics.write_text('food = ["pizza"]')
    cli("insights", results, "--topics", topics, "--save-topics", topics).refused("is an input")
    cli("insights", results, "--rating-column", "stars").refused("no column 'stars'", "'rating'")
    cli("insights", topics).refused("not a result of arde")
    assert topics.read_text() == 'food = ["pizza"]'
    with pytest.raises(arde.ArdeError, match="path of a result file"):
        arde.find_insights([{"text": "Great food"}])


def test_joined_results_have_their_own_row_numbers_and_name_their_file(cli, tmp_path):
    may, june = (
        saved(tmp_path / name, [review(row, "-Late parcel", **{shop: name}) for row in (1, 2)])
        for name, shop in (("may.jsonl", "shop"), ("june.csv", "Shop"))
    )
    assert cli("insights", may, june, "-o", tmp_path / "all.jsonl").code == 0
    joined = [(r.row, r.fields) for r in StoredResults(tmp_path / "all.jsonl")]
    names = enumerate([may.name, may.name, june.name, june.name], 1)
    assert joined == [(row, {"shop": name, "file": name}) for row, name in names]
    (tmp_path / "pasted.jsonl").write_text(may.read_text() + may.read_text().replace("may", "july"))
    assert arde.find_insights(tmp_path / "pasted.jsonl").themes[0].complaint_rows == [1, 2, 3, 4]
    cli("report", may, june, may).refused("given twice")
