"""From a scorer's clauses to findings, with the scorer's answers given."""

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import RELEASE

import arde
from arde.analysis.findings import find
from arde.core.record import make_record
from arde.core.types import Clause
from arde.results import RESULT_SUFFIXES, StoredResults, write_results
from arde.scorers.base import Scorer, Scores
from arde.text.clauses import text_clauses
from arde.text.cleaning import clean
from arde.text.sentences import sentences

TEXT = "Lovely colour, but it leaks. I got it online. Sell spare lids."


class Given(Scorer):
    finds_aspects = True

    def score(self, queries):
        return [self.answer(*query) for query in queries]

    def answer(self, text, spans):
        if spans is None:
            spans = [(7, 13)] if text.startswith("Lovely") else []
        clauses = {
            "L": [Clause(0, 13, 0.9, 0, 0), Clause(19, 27, 0, 0.8, 0)],
            "I": [Clause(0, 15, 0, 0, 0)],
            "S": [Clause(0, 15, 0, 0, 0.7)],
        }[text[0]]
        views = np.tile([0.6, 0.3, 0.1], (len(spans), 1))
        return Scores(spans, views, views, [[(0, 6)]] * len(spans), clauses)


@pytest.fixture
def given_answers():
    return arde.Analyzer(Given(), model="given", lambda_=0)


def told(document):
    return [
        (f.text, f.aspect and f.aspect.term, f.sentiment, f.confidence, f.request)
        for f in document.findings
    ]


def test_each_opinion_is_one_finding_and_a_fact_is_none(given_answers):
    document = given_answers(TEXT)
    assert told(document) == [
        ("Lovely colour", "colour", "positive", 0.6, False),
        ("it leaks", None, "negative", 0.8, False),
        ("Sell spare lids", None, "neutral", 0.7, True),
    ]
    assert document.aspects == [document.findings[0].aspect]


def test_with_given_aspects_only_those_are_findings(given_answers):
    assert told(given_answers(TEXT, ["colour"])) == told(given_answers(TEXT))[:1]


@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_findings_survive_every_result_format(given_answers, tmp_path, suffix):
    written = make_record("given", 0, 1, TEXT, {"request": "mine"}, given_answers(TEXT))
    write_results(tmp_path / f"a{suffix}", [written], ["text", "request"], "text")
    [read] = StoredResults(tmp_path / f"a{suffix}")
    assert (told(read), read.language, read.fields) == (told(written), "en", {"request": "mine"})
    assert [aspect.term for aspect in read.aspects] == ["colour"]
    assert msgspec.to_builtins(read.findings[1]) == msgspec.to_builtins(written.findings[1])


def test_a_format_1_model_or_file_gives_one_finding_for_each_aspect():
    document = arde.load(RELEASE / "model")("the soup is great and the waiter is awful.")
    assert [(f.text, f.aspect) for f in document.findings] == list(
        zip(["the soup is great", "the waiter is awful"], document.aspects, strict=True)
    )
    for suffix in RESULT_SUFFIXES:
        first, _, blank, _ = StoredResults(RELEASE / f"results{suffix}")
        assert [finding.text for finding in first.findings] == ["Great food", "slow service"]
        assert (first.answered, blank.answered) == (True, False)


@pytest.mark.weights
@given(
    st.lists(st.text(max_size=9) | st.sampled_from([" but ", ", ", "\n", " it broke ", "Cons:"]))
)
def test_findings_spell_their_clauses_and_hold_their_aspects(nlp, pieces):
    text = "".join(pieces) + "\n\n\nThe lid is awful."
    document = nlp(text)
    assert [f.aspect for f in document.findings if f.aspect] == document.aspects != []
    for finding in document.findings:
        assert text[finding.start : finding.end] == finding.text != ""
        inner = finding.aspect or finding
        assert finding.start <= inner.start < inner.end <= finding.end


@pytest.mark.parametrize(
    "clauses",
    [
        ["Cheap", ", but ", "it leaks", "!"],
        ["We had fish and chips", "."],
        ["The room was very clean", " and ", "the staff were all kind", ""],
        ["It cost $1,200", " - ", "far too much", ""],
        ["Andrew's butter is fine", "; ", "no-one came", ""],
    ],
)
def test_clauses_by_rule(clauses):
    text = "".join(clauses)
    assert [text[slice(*span)] for span in text_clauses(text)] == clauses[::2]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "<br />"])
def test_a_heading_is_read_with_the_items_under_it(gap):
    text = clean(gap.join(["Pros:", "- lid", "- price", "Cons:", "weight"]))
    read = [text[slice(*span)].split() for span in sentences(text)]
    assert read == [["Pros:", "-", "lid", "-", "price"], ["Cons:", "weight"]]


@pytest.mark.parametrize(
    ("text", "language", "readable"),
    [
        ("The delivery was very slow and nobody rang.", "en", True),
        ("La livraison était très lente.", "fr", False),
        ("房间很干净，但是服务太慢了。", "zh", False),
        ("ok", None, True),
        ("\x85\x00 \ud800 👍", None, True),
    ],
)
def test_the_language_is_named_and_short_english_raises_no_alarm(nlp, text, language, readable):
    document = nlp(text)
    assert (document.language, document.readable) == (language, readable)


@pytest.mark.parametrize(
    ("text", "term"),
    [("房间很干净，但是服务太慢了。", "服务"), ("このWiFiはとても遅いです", "wifi")],
)
def test_a_term_is_matched_in_text_without_spaces(nlp, text, term):
    document = nlp(text, aspects=[term])
    assert ([a.term.lower() for a in document.aspects], document.not_mentioned) == ([term], [])


@pytest.mark.parametrize(
    ("praise", "complaint", "expected"),
    [(0.9, 0.55, ["positive"]), (0.52, 0.55, ["negative"]), (0.8, 0.9, ["negative", "positive"])],
)
def test_a_clause_holds_both_sentiments_only_if_the_weaker_is_likely(praise, complaint, expected):
    findings = find("Too easy", [], [Clause(0, 8, praise, complaint, 0)], unnamed=True)
    assert [finding.sentiment for finding in findings] == expected


def menu(before_lambda="positive", decided="positive", **more):
    view = {label: 0.7 if label == before_lambda else 0.15 for label in arde.Sentiment}
    judged = {"sentiment": arde.Sentiment(decided), "confidence": 0.7}
    return arde.Aspect(term="menu", start=0, end=4, normal=view, context=view, **judged, **more)


@pytest.mark.parametrize(
    ("before_lambda", "decided", "praise", "complaint", "expected"),
    [
        ("neutral", "neutral", 0.9, 0, [("menu", "neutral")]),
        ("neutral", "neutral", 0, 0.9, [("menu", "negative")]),
        ("positive", "negative", 0.9, 0, [("menu", "negative")]),
        ("negative", "positive", 0, 0.9, [("menu", "positive")]),
        ("positive", "positive", 0.9, 0.9, [("menu", "positive"), (None, "negative")]),
        ("negative", "negative", 0.9, 0.9, [("menu", "negative"), (None, "positive")]),
    ],
)
def test_a_clause_with_an_aspect_gives_no_unnamed_finding_but_an_opposite_one(
    before_lambda, decided, praise, complaint, expected
):
    aspect = menu(before_lambda, decided)
    findings = find("menu here", [aspect], [Clause(0, 9, praise, complaint, 0)], unnamed=True)
    assert [(f.aspect and f.aspect.term, f.sentiment) for f in findings] == expected
    assert findings[0].aspect == aspect


@pytest.mark.parametrize(
    ("praise", "complaint", "expected"),
    [
        (0, 0, ("neutral", 0.15)),
        (0, 0.9, ("negative", 0.9)),
        (0.55, 0, ("positive", 0.7)),
        (None, None, ("positive", 0.7)),  # from a model that does not judge clauses
    ],
)
def test_an_aspect_is_praised_only_in_a_clause_that_may_hold_praise(praise, complaint, expected):
    [finding] = find("menu here", [menu()], [Clause(0, 9, praise, complaint)], unnamed=True)
    assert (finding.sentiment, finding.confidence) == expected
    assert finding.aspect == menu()


def test_an_aspect_is_praised_by_the_clause_that_holds_its_opinion():
    aspect = menu(opinions=[arde.Opinion(text="superb", start=11, end=17)])
    clauses = [Clause(0, 9, 0, 0, 0), Clause(11, 17, 0.9, 0, 0)]
    [finding] = find("menu here, superb", [aspect], clauses, unnamed=True)
    assert (finding.aspect, finding.sentiment) == (aspect, "positive")


def test_a_requested_aspect_keeps_its_sentiment_whatever_its_clause_holds():
    [finding] = find("menu here", [menu()], [Clause(0, 9, 0, 0.9, 0)], unnamed=False)
    assert (finding.sentiment, finding.confidence) == ("positive", 0.7)


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([(0.79, 0), (0, 0.6)], ["negative"]),
        ([(0.8, 0), (0, 0.6)], ["positive", "negative"]),
        ([(0.6, 0), (0.9, 0), (0, 0.9)], ["positive", "positive", "negative"]),
        ([(0.6, 0), (0.9, 0), (0, 0.89)], ["positive", "positive"]),
        ([(0.6, 0), (0.9, 0), (0, 0.6), (0, 0.6)], ["positive", "negative", "negative"]),
        ([(0.6, 0), (0, 0)], ["positive"]),
    ],
)
def test_an_outnumbered_opinion_counts_only_if_it_is_sure(chances, expected):
    clauses = [Clause(5 * i, 5 * i + 4, *pair, 0) for i, pair in enumerate(chances)]
    findings = find("some " * len(clauses), [], clauses, unnamed=True)
    assert [finding.sentiment for finding in findings] == expected


@pytest.mark.parametrize(("praise", "expected"), [(0.79, "neutral"), (0.8, "positive")])
def test_an_aspect_amid_complaints_needs_sure_praise_too(praise, expected):
    clauses = [Clause(0, 9, praise, 0, 0), Clause(11, 19, 0, 0.9, 0)]
    findings = find("menu here. It broke", [menu()], clauses, unnamed=True)
    assert [finding.sentiment for finding in findings] == [expected, "negative"]
