"""Faults that people have reported in other tools, against the bundled model."""

import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.weights


def _cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("case", _cases("cases.jsonl"), ids=lambda case: case["name"])
def test_case(nlp, case):
    document = nlp(case["text"], aspects=case.get("aspects"))
    found = [{"term": a.term, "start": a.start, "sentiment": a.sentiment} for a in document.aspects]
    plain = {(term, "neutral") for term in case.get("may_mention", ())}
    found = [aspect for aspect in found if (aspect["term"], aspect["sentiment"]) not in plain]
    assert found == case["expect"]
    assert document.not_mentioned == case.get("not_mentioned", [])


@pytest.mark.parametrize("word", ["friendly", "rude"])
def test_a_list_pairs_each_aspect_with_its_own_opinion(nlp, word):
    text = f"Soggy chips, {word} staff, tiny portions"
    pairs = [f"{o.text} {aspect.term}" for aspect in nlp(text).aspects for o in aspect.opinions]
    assert pairs == text.split(", ")


@pytest.mark.parametrize("case", _cases("findings.jsonl"), ids=lambda case: case["text"])
def test_findings_case(nlp, case):
    """A key that a case lacks may go either way."""
    findings = nlp(case["text"]).findings
    sentiments = {finding.sentiment for finding in findings}
    found = {
        "complaint": "negative" in sentiments,
        "praise": "positive" in sentiments,
        "request": any(finding.request for finding in findings),
    }
    assert case | {key: found[key] for key in found.keys() & case.keys()} == case


@pytest.mark.parametrize("emoji", ["", " 👎", " 😡"], ids=["bare", "thumb", "anger"])
@pytest.mark.parametrize(
    "text", ["Never again", "No refund", "Not worth it", "Doesn't work", "Still no reply"]
)
def test_a_short_complaint_stays_one_with_an_emoji_that_agrees(nlp, text, emoji):
    sentiments = {finding.sentiment for finding in nlp(text + emoji).findings}
    assert sentiments - {"neutral"} == {"negative"}
