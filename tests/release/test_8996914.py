"""The second release's promises. That commit made every file in `8996914/`: never rewrite one."""

import json
import tomllib

import msgspec
import pytest
from released import assert_same_answers, assert_same_surface, header, json_lines, key_paths, within
from support import ROOT

import arde
from arde.results import StoredResults

RELEASE = ROOT / "tests" / "release" / "8996914"
SURFACE = json.loads((RELEASE / "surface.json").read_text())


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_result_files_open_whole_and_keep_their_topics(tmp_path, suffix):
    expected, path = json_lines(RELEASE / "results.jsonl"), RELEASE / f"results.{suffix}"
    for record in expected if suffix != "jsonl" else ():  # what flat files never held
        del record["calibrated"]
        for aspect in [
            *record["aspects"],
            *filter(None, (f["aspect"] for f in record["findings"])),
        ]:
            del aspect["normal"], aspect["context"]
            aspect["opinions"] = [{"text": opinion["text"]} for opinion in aspect["opinions"]]
    assert within(expected, msgspec.to_builtins(list(StoredResults(path)))) == expected
    insights = arde.find_insights(path, output=tmp_path / f"again.{suffix}")
    assert next(theme for theme in insights.themes if theme.name == "food").praise_rows == [2, 3]
    assert set(SURFACE["insights_keys"]) <= set(key_paths(msgspec.to_builtins(insights)))
    again = msgspec.to_builtins(list(StoredResults(tmp_path / f"again.{suffix}")))
    assert within(expected, again) == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_columns_keep_their_names_and_places(tmp_path, nlp, suffix):
    arde.analyze_file(RELEASE / "reviews.csv", output := tmp_path / f"a.{suffix}", nlp=nlp)
    released = header(RELEASE / f"results.{suffix}")
    assert header(output)[: len(released) + 2] == [*released, "theme", "problem"]


def test_the_topics_file_opens_with_every_name_and_example(tmp_path):
    topics = tomllib.loads((RELEASE / "topics.toml").read_text(encoding="utf-8"))
    options, problems = topics.pop("options"), topics.pop("problems")
    arde.Codebook.open(RELEASE / "topics.toml").save(tmp_path / "book.toml")
    book = arde.Codebook.open(tmp_path / "book.toml")
    assert {theme.name: theme.examples for theme in book.themes.values()} == topics
    assert {problem.name: problem.examples for problem in book.problems.values()} == problems
    assert [theme.name for theme in book.themes.values() if theme.general] == options["general"]
    assert book.options.threshold == options["threshold"]
    insights = arde.find_insights(RELEASE / "results.jsonl", topics=book)
    known = [
        p.complaint_rows for theme in insights.themes for p in theme.problems if not p.suggested
    ]
    assert sorted(known) == [[1, 2], [1, 7], [4, 5]]


def test_the_model_folder_gives_the_same_answers(cli, monkeypatch):
    monkeypatch.chdir(RELEASE)
    assert_same_answers(cli, *json_lines(RELEASE / "model-answers.jsonl"))


def test_names_parameters_and_flags_remain():
    assert_same_surface(SURFACE)
