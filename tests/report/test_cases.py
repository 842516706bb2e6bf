"""What the page computes too. frontend/test/cases.test.ts holds it to the same cases."""

import json
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from planted import review, studied
from scipy.stats import binomtest

from arde.insights import wording
from arde.insights.periods import spell
from arde.insights.priorities import ranked

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


def test_numbers_and_dates_in_words():
    for name, words in (
        ("percent", wording.percent),
        ("counted", lambda count: wording.counted(count, "review")),
        ("spell", lambda day: spell(date.fromisoformat(day))),
    ):
        assert [[given, words(given)] for given, _ in CASES[name]] == CASES[name]


def test_the_order_of_what_to_fix():
    themes = []
    for case in reversed(CASES["ranking"]):
        counts = {"complainers": range(case["complaints"]), "weight": case["weight"]}
        line = SimpleNamespace(id=case["name"], general=False, problems=[], theme=None, **counts)
        if not case["isTheme"]:
            line.theme = SimpleNamespace(problems=[line])
        themes.append(line.theme or line)
    assert [line.id for line in ranked(themes, None)] == [c["name"] for c in CASES["ranking"]]


def test_the_wilson_cases_are_scipys():
    for hits, total, *ends in CASES["wilson"]:
        interval = binomtest(hits, total).proportion_ci(method="wilson")
        assert interval == pytest.approx(ends, abs=1e-6)


@pytest.mark.parametrize("case", CASES["ratings"])
def test_the_average_rating_and_the_nps(case):
    records = [review(row, "Hello", nps=rating) for row, rating in enumerate(case["given"], 1)]
    words = wording.overview(studied(records).answers)
    assert f"rating is {case['average']}. The NPS is {case['nps']}:" in words
