"""Choosing λ on an enlarged development set, for a model with a planted leak."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support import OPINIONS, toy_examples

import arde
from arde.catalog.folder import read_manifest
from arde.cli import tune
from arde.training import saving

OPINION = re.compile("|".join(word for words in OPINIONS.values() for word in words))


def leaky(questions):
    """The first opinion outweighs an aspect's own, by a margin that any λ over 0.12 removes."""

    def said(text):
        return np.array([OPINION.search(text)[0] in words for words in OPINIONS.values()], float)

    for sentence, span in questions:
        context = said(sentence)
        yield 0.56 * context + 0.44 * said(sentence[span[1] :]) if span else context


def write_table(path, examples, tail=""):
    rows = (
        f"{e.text}{tail},{e.text[slice(*t.span)]},{t.sentiment}"
        for e in examples
        for t in e.targets
    )
    path.write_text("\n".join(["text,aspect,sentiment", *rows]))
    return path


@pytest.fixture
def plain_sentences(tmp_path, monkeypatch):
    analyzer = arde.from_function(leaky)
    monkeypatch.setattr(tune, "load_with_context", lambda *_: analyzer)
    monkeypatch.setattr(saving, "open_folder", lambda *_: analyzer.scorer)
    examples = toy_examples(60, clauses=(1,))
    numbered = [replace(e, text=f"{e.text[:-1]} on day {i}.") for i, e in enumerate(examples)]
    return write_table(tmp_path / "dev.csv", numbered)


def test_tune_finds_a_leak_that_plain_sentences_hide(cli, plain_sentences, tmp_path):
    assert cli("tune", plain_sentences, "-o", tmp_path / "plain").code == 0
    outcome = cli("tune", plain_sentences, "--lambda-rule", "enlarged", "-o", tmp_path / "enlarged")
    plain, enlarged = (read_manifest(tmp_path / name) for name in ("plain", "enlarged"))
    assert (plain.lambda_, enlarged.lambda_) == (0, 0.15)
    assert "On the 60 rows as given, accuracy is 100.0%" in outcome.err
    assert enlarged.calibration == plain.calibration is not None  # made-up rows have no say in it


def test_the_paper_recipe_finds_it_too(cli, plain_sentences, toy_file, encoder, tmp_path):
    command = ("train", toy_file, "--dev", plain_sentences, "--encoder", encoder, "--epochs", 1)
    command += ("-o", tmp_path / "m")
    for rule, expected in (("development", 0), ("enlarged", 0.15)):
        assert cli(*command, "--recipe", "paper", "--lambda-rule", rule).code == 0
        manifest = read_manifest(tmp_path / "m")
        assert (manifest.lambda_, manifest.training["lambda_rule"]) == (expected, rule)
    cli(*command, "--lambda-rule", "enlarged").refused("--recipe paper")


def test_texts_too_long_to_join_are_reported(cli, tmp_path):
    table = write_table(tmp_path / "dev.csv", toy_examples(3, clauses=(1,)), " So it goes." * 15)
    outcome = cli("tune", table, "--lambda-rule", "enlarged", "-o", tmp_path / "m")
    assert outcome.code == 0
    assert "could not be enlarged" in outcome.err
