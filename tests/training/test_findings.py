"""Learning and scoring opinions that name no aspect."""

import json
import random
import shutil

import pytest
from support import RELEASE
from written_sentences import parse_review

import arde
from arde.core.types import Clause
from arde.corpora import read_labelled
from arde.evaluation.findings import finding_scores
from arde.text.passages import split_examples


def read(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    return read_labelled(tmp_path / name)


def test_dmaste_keeps_the_opinions_that_name_no_aspect(tmp_path):
    line = "Nice lid , but it leaks . I use it daily .####[([1], [0], 'POS'), ([-1], [5], 'NEG')]"
    [example] = read(tmp_path, "a.txt", line)
    assert [(example.text[slice(*c.span)], *c.chances) for c in example.clauses] == [
        ("Nice lid", 1, 0, None),
        ("it leaks", 0, 1, None),
        ("I use it daily", 0, 0, None),
    ]


def test_a_row_with_a_blank_aspect_labels_its_text_or_its_clause(tmp_path):
    rows = "It leaks.,,neg,,\nNice lid. Sell spares.,,neutral,Sell spares,yes\nOk. It died.,,neg,,"
    first, second, third = read(tmp_path, "a.csv", "text,aspect,label,clause,request\n" + rows)
    assert first.clauses + second.clauses == (Clause(0, 8, 0, 1, 0), Clause(10, 21, 0, 0, 1))
    [together] = split_examples([third])  # the label does not say which sentence complains
    assert (together.text, together.clauses) == ("Ok. It died", (Clause(0, 11, 0, 1, 0, False),))


def test_scores_count_sentences():
    example = parse_review("{Nice|+}. {It leaks|-}, {it rusts|-}. {It died|-}. I got it in May.")
    spans = {"Nice": "positive", "It leaks": "negative", "May": "negative"}
    findings = [
        arde.Finding(
            text=text,
            start=example.text.index(text),
            end=example.text.index(text) + len(text),
            aspect=None,
            sentiment=arde.Sentiment(sentiment),
            confidence=1,
        )
        for text, sentiment in spans.items()
    ]
    document = arde.Document(
        text=example.text, aspects=[], not_mentioned=[], calibrated=True, findings=findings
    )
    scores = finding_scores([example], [document])
    assert scores["praise"] == {"precision": 1, "recall": 1, "f1": 1}
    assert scores["complaint"] == {"precision": 0.5, "recall": 0.5, "f1": 0.5}


def test_a_table_with_no_aspect_at_all_teaches_a_format_1_model_findings(cli, tmp_path):
    rng, labels = random.Random(0), {"awful": "negative", "great": "positive", "here": "neutral"}
    fillers = ["is", "the", "s", "@"]
    rows = [
        f"{' '.join(rng.choices(fillers, k=rng.randint(0, 4)))} {word},,{label}".strip()
        for word, label in list(labels.items()) * 80
    ]
    table, folder = tmp_path / "a.csv", tmp_path / "m"
    table.write_text("text,aspect,label\n" + "\n".join(rows))
    start = shutil.copytree(RELEASE / "model", tmp_path / "start")
    blind = json.loads((start / "arde.json").read_text()) | {"extraction_threshold": 1}
    (start / "arde.json").write_text(json.dumps(blind))  # it would call any lone word an aspect
    options = "--init", start, "--learning-rate", "5e-3", "--epochs", 12
    (tmp_path / "b.csv").write_text("text,aspect,label\nis is s s the awful,,negative")
    outcome = cli(
        "train",
        table,
        "--test",
        tmp_path / "b.csv",
        "-o",
        folder,
        "--patience",
        12,
        "--threads",
        1,
        *options,
    )
    assert "F1 for complaints: 0.0% before training, 100.0% after" in outcome.err
    nlp = arde.load(folder)
    assert [(f.aspect, f.sentiment) for f in nlp("is awful").findings] == [(None, "negative")]
    assert nlp("is here").findings == []
    figures = json.loads(cli("evaluate", table, "-m", folder, "--json").out)
    assert figures["findings"]["complaint"]["f1"] == pytest.approx(1, abs=0.05)
    assert "sentence has complaint" in cli("evaluate", table, "-m", folder).out
    cli("tune", table, "-m", folder).refused("names none")


def test_a_table_gets_end_to_end_figures(cli, tmp_path):
    rows = "the soup is great.,soup,positive\nthe strap is awful.,strap,positive"
    (tmp_path / "a.csv").write_text("text,aspect,label\n" + rows)
    figures = json.loads(cli("evaluate", tmp_path / "a.csv", "-m", RELEASE / "model", "--json").out)
    assert (figures["extraction"]["f1"], figures["end_to_end"]["f1"]) == (1, 0.5)
