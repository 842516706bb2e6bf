"""The first release's promises. That commit made every file in `eb03cb0/`: never rewrite one."""

import csv
import inspect
import json
from operator import attrgetter

import msgspec
import openpyxl
import pyarrow.parquet
import pytest
import typer
from support import RELEASE, toy_examples, write_xml

import arde
import arde.models
import arde.spark
from arde.cli import make_app
from arde.results import StoredResults

SURFACE = json.loads((RELEASE / "surface.json").read_text())


def json_lines(name):
    return [json.loads(line) for line in (RELEASE / name).read_text(encoding="utf-8").splitlines()]


def within(released, now):
    """`now` as far as `released` goes: later keys are left out."""
    if isinstance(released, dict):
        return {key: within(value, now[key]) for key, value in released.items()}
    if isinstance(released, list):
        return [within(*pair) for pair in zip(released, now, strict=True)]
    return now


def key_paths(value, prefix=""):
    for key, item in value.items() if isinstance(value, dict) else ():
        yield prefix + key
        yield from key_paths(item, f"{prefix}{key}.")


def header(path):
    if path.suffix == ".csv":
        return next(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    if path.suffix == ".xlsx":
        return list(next(openpyxl.load_workbook(path)["Aspects"].values))
    return pyarrow.parquet.read_schema(path).names


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_result_files_open_whole(cli, tmp_path, suffix):
    expected, path = json_lines("results.jsonl"), RELEASE / f"results.{suffix}"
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
    [released] = json_lines("model-answers.jsonl")
    [now] = cli("analyze", "--text", released["text"], "--model", "model").records
    now = within(released, now) | {"format": 1}
    for theirs, ours in zip(released["aspects"], now["aspects"], strict=True):
        for key in ("confidence", "normal", "context"):  # int8 rounds by the processor
            assert ours.pop(key) == pytest.approx(theirs.pop(key), abs=0.01)
    assert now == released


def test_the_model_folder_can_be_trained_on(cli, tmp_path):
    data = write_xml(tmp_path / "toy.xml", toy_examples(30))
    options = "--init", RELEASE / "model", "--epochs", 1, "-o", tmp_path / "m"
    assert cli("train", data, *options).code == 0
    assert arde.load(tmp_path / "m")("the soup is great.").aspects[0].sentiment == "positive"


def test_the_topics_file_opens():
    document = arde.load(topics=RELEASE / "topics.toml")("The soup was cold.")
    assert [aspect.topic for aspect in document.aspects] == ["food"]


def test_the_reproduction_result_reaches_the_tables(cli, tmp_path):
    options = "--results", RELEASE / "reproduce", "--tables", tmp_path / "page.md"
    assert cli("reproduce", "arde", *options).code == 0
    assert "76.96 (71.38) → 77.27 (71.70)" in (tmp_path / "page.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SURFACE["parameters"])
def test_functions_keep_their_parameters(name):
    released = SURFACE["parameters"][name]
    now = inspect.signature(attrgetter(name)(arde)).parameters
    assert {key: now[key].kind.name for key in released} == released
    positional = [key for key, kind in released.items() if kind != "KEYWORD_ONLY"]
    assert list(now)[: len(positional)] == positional
    assert all(now[key].default is not inspect.Parameter.empty for key in now.keys() - released)


def test_names_and_flags_remain():
    assert set(SURFACE["names"]) <= set(arde.__all__)
    commands = typer.main.get_command(make_app([])).commands
    for name, flags in SURFACE["flags"].items():
        now = {flag for p in commands[name].params for flag in p.opts + p.secondary_opts}
        assert set(flags) <= now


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
