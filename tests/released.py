"""Checks that what a release stored and offered still holds."""

import csv
import inspect
import json
from operator import attrgetter

import openpyxl
import pyarrow.parquet
import pytest
import typer

import arde
import arde.models
import arde.spark
from arde.cli import make_app


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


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
        for inner in item if isinstance(item, list) else [item]:
            yield from key_paths(inner, f"{prefix}{key}.")


def header(path):
    if path.suffix == ".csv":
        return next(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    if path.suffix == ".xlsx":
        return list(next(openpyxl.load_workbook(path)["Aspects"].values))
    return pyarrow.parquet.read_schema(path).names


def assert_same_answers(cli, released):
    """Run the folder `model` on a released record's text."""
    [now] = cli("analyze", "--text", released["text"], "--model", "model").records
    now = within(released, now) | {"format": released["format"]}

    def rounded(record):  # int8 rounds by the processor
        findings = record.get("findings", [])
        parts = [*record["aspects"], *findings, *(finding["aspect"] for finding in findings)]
        return [
            p.pop(key) for p in parts for key in ("confidence", "normal", "context") if key in p
        ]

    for ours, theirs in zip(rounded(now), rounded(released), strict=True):
        assert ours == pytest.approx(theirs, abs=0.01)
    assert now == released


def assert_same_surface(surface):
    assert set(surface["names"]) <= set(arde.__all__)
    for name, released in surface["parameters"].items():
        now = inspect.signature(attrgetter(name)(arde)).parameters
        assert {key: now[key].kind.name for key in released} == released
        positional = [key for key, kind in released.items() if kind != "KEYWORD_ONLY"]
        assert list(now)[: len(positional)] == positional
        assert all(now[key].default is not inspect.Parameter.empty for key in now.keys() - released)
    commands = typer.main.get_command(make_app([])).commands
    for name, flags in surface["flags"].items():
        now = {flag for p in commands[name].params for flag in p.opts + p.secondary_opts}
        assert set(flags) <= now
