"""Small made-up data, and helpers that several test files use."""

import json
import os
import random
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import pytest

from arde.analysis.findings import find
from arde.core.record import make_record
from arde.core.types import LABELS, Aspect, Clause, Document, Example, Sentiment, Target
from arde.text.clauses import text_clauses

ROOT = Path(__file__).parent.parent
RELEASE = ROOT / "tests" / "release" / "eb03cb0"
THINGS = ("soup", "waiter", "screen", "strap", "wine list")
OPINIONS = {"positive": ("great", "lovely"), "neutral": ("here",), "negative": ("awful", "broken")}
WORDS = [*" ".join(THINGS).split(), "the", "is", "and", "but", "@", ".", ",", "s"]
WORDS += [word for words in OPINIONS.values() for word in words] + list(map(str, LABELS))


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *phrases):
        assert self.code == 1
        assert "Traceback" not in self.err
        for phrase in phrases:
            assert phrase in self.err


def lacking(reason):
    """Skip a test for want of something that `.ci/run` provides, but fail it there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def toy_examples(count, seed=0, clauses=(1, 2)):
    """Sentences such as "the soup is great and the waiter is awful." """
    rng = random.Random(seed)
    examples = []
    for _ in range(count):
        text, targets = "", []
        for thing in rng.sample(THINGS, rng.choice(clauses)):
            sentiment = rng.choice(LABELS)
            opinion = rng.choice(OPINIONS[sentiment])
            text += " and the " if text else "the "
            start = len(text)
            text += f"{thing} is {opinion}"
            opinions = ((len(text) - len(opinion), len(text)),)
            end = start + len(thing)
            targets.append(Target(start=start, end=end, sentiment=sentiment, opinions=opinions))
        examples.append(Example(text=text + ".", targets=tuple(targets)))
    return examples


def write_xml(path, examples):
    def term(text, t):
        opinion = text[slice(*t.opinions[0])]
        return (
            f'<aspectTerm term="{text[t.start : t.end]}" polarity="{t.sentiment}" from="{t.start}" '
            f'to="{t.end}" opinion_words="{opinion}" implicit_sentiment="{opinion == "here"}"/>'
        )

    body = "".join(
        f"<sentence><text>{escape(e.text)}</text>{''.join(term(e.text, t) for t in e.targets)}"
        "</sentence>"
        for e in examples
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<sentences>{body}</sentences>")
    return path


def write_arts(path, examples, suffixes=("",)):
    rows = {
        f"{i}_{j}{suffix}": {
            "sentence": e.text,
            "term": e.text[t.start : t.end],
            "polarity": t.sentiment,
            "id": f"{i}_{j}",
            "from": t.start,
            "to": t.end,
        }
        for i, e in enumerate(examples)
        for j, t in enumerate(e.targets)
        for suffix in suffixes
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rows))
    return path


def record(row, text, found=(), topic=None, **fields):
    """A result record made without a model. `found` holds (term, sentiment) pairs."""
    even = dict.fromkeys(LABELS, 1 / 3)
    aspects = [
        Aspect(
            term=term,
            start=text.index(term),
            end=text.index(term) + len(term),
            sentiment=Sentiment(sentiment),
            confidence=0.5,
            normal=even,
            context=even,
            topic=topic,
        )
        for term, sentiment in found
    ]
    findings = find(text, aspects, [Clause(*span) for span in text_clauses(text)], unnamed=False)
    findings = [replace(finding, topic=topic) for finding in findings]
    document = Document(
        text=text, aspects=aspects, not_mentioned=[], calibrated=True, findings=findings
    )
    return make_record("test", 0.5, row, text, fields, document, "review")


def pairs(document):
    return [(aspect.term, aspect.sentiment) for aspect in document.aspects]
