"""The first release's promises. That commit made every file in `eb03cb0/`: never rewrite one."""

import json

import msgspec
import pytest
from released import assert_same_answers, assert_same_surface, header, json_lines, key_paths, within
from support import RELEASE, toy_examples, write_xml

import arde
from arde.results import StoredResults

SURFACE = json.loads((RELEASE / "surface.json").read_text())


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_result_files_open_whole(cli, tmp_path, suffix):
    expected, path = json_lines(RELEASE / "results.jsonl"), RELEASE / f"results.{suffix}"
    for record in expected if suffix != "jsonl" else ():  # what flat files never held
        del record["calibrated"]
        for aspect in record["aspects"]:
            del aspect["normal"], aspect["context"]
            aspect["opinions"] = [{"text": opinion["text"]} for opinion in aspect["opinions"]]
    assert within(expected, msgspec.to_builtins(list(StoredResults(path)))) == expected
    assert cli("report", path, "-o", tmp_path / "r.html").code == 0
    assert "slow service" in (tmp_path / "r.html").read_text(encoding="utf-8").replace('","', "")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_columns_keep_their_names_and_places(cli, tmp_path, suffix):
    released, output = header(RELEASE / f"results.{suffix}"), tmp_path / f"a.{suffix}"
    assert cli("analyze", RELEASE / "reviews.csv", "-o", output).code == 0
    assert header(output)[: len(released)] == released


def test_the_model_folder_gives_the_same_answers_under_the_same_keys(cli, monkeypatch):
    monkeypatch.chdir(RELEASE)
    assert_same_answers(cli, *json_lines(RELEASE / "model-answers.jsonl"))


@pytest.mark.slow
def test_the_model_folder_can_be_trained_on(cli, tmp_path):
    data = write_xml(tmp_path / "toy.xml", toy_examples(30))
    options = "--init", RELEASE / "model", "--epochs", 1, "-o", tmp_path / "m"
    assert cli("train", data, *options).code == 0
    assert arde.load(tmp_path / "m")("the soup is great.").aspects[0].sentiment == "positive"


def test_the_topics_file_opens():
    document = arde.load(topics=RELEASE / "topics.toml")("The soup was cold.")
    assert [aspect.topic for aspect in document.aspects] == ["food"]


@pytest.mark.slow
def test_the_reproduction_result_reaches_the_tables(cli, tmp_path):
    options = "--results", RELEASE / "reproduce", "--tables", tmp_path / "page.md"
    assert cli("reproduce", "arde", *options).code == 0
    assert "76.96 (71.38) → 77.27 (71.70)" in (tmp_path / "page.md").read_text(encoding="utf-8")


def test_names_parameters_and_flags_remain():
    assert_same_surface(SURFACE)


def test_json_output_keeps_its_keys(cli, tmp_path):
    data = write_xml(tmp_path / "toy.xml", toy_examples(40))
    for name, arguments in {
        "evaluate": (data, "--model", RELEASE / "model"),
        "audit": (RELEASE / "reviews.csv",),
    }.items():
        printed = json.loads(cli(name, *arguments, "--json").out)
        assert set(SURFACE["json_keys"][name]) <= set(key_paths(printed))


def test_routes_remain(nlp):
    from fastapi.testclient import TestClient

    from arde.server.app import create_app
    from arde.server.settings import ServerSettings

    with TestClient(create_app(nlp, ServerSettings())) as client:
        for method, path in map(str.split, SURFACE["routes"]):
            assert client.request(method, path, json={"text": "Fine."}).status_code == 200
