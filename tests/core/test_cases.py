"""Faults that people have reported in other tools, against the bundled model."""

import json
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda c: c["name"])
def test_case(nlp, case):
    document = nlp(case["text"], aspects=case.get("aspects"))
    found = [{"term": a.term, "start": a.start, "sentiment": a.sentiment} for a in document.aspects]
    plain = {(term, "neutral") for term in case.get("may_mention", ())}
    found = [aspect for aspect in found if (aspect["term"], aspect["sentiment"]) not in plain]
    assert found == case["expect"]
    assert document.not_mentioned == case.get("not_mentioned", [])


def test_a_list_pairs_each_aspect_with_its_own_opinion(nlp):
    aspects = nlp("Soggy chips, rude staff, tiny portions").aspects
    pairs = [(aspect.term, opinion.text) for aspect in aspects for opinion in aspect.opinions]
    assert pairs == [("chips", "Soggy"), ("staff", "rude"), ("portions", "tiny")]
