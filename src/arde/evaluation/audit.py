"""Measuring contextual bias with no labels: does a clause about something else flip the answer?"""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np

from arde.analysis.analyzer import Analyzer
from arde.core.debias import decide
from arde.core.errors import ArdeError
from arde.core.types import Aspect, Document, Progress, Sentiment, Span
from arde.evaluation.figures import WithLambda
from arde.evaluation.metrics import gain_interval
from arde.text.cleaning import clean
from arde.text.passages import locate, passages
from arde.text.terms import find_terms

# Things that any business has, so that the clauses suit any kind of review.
_THINGS = ("website", "packaging", "parking", "staff", "delivery", "price", "brochure", "location")
_OPPOSITE_WORDS = {
    Sentiment.POSITIVE: ("terrible", "awful", "disappointing", "dreadful", "really poor"),
    Sentiment.NEGATIVE: ("excellent", "wonderful", "great", "superb", "really good"),
}
_MAX_SENTENCE_BYTES = 380  # leaves room for two clauses in one window
_WORST = 10


class Probe(NamedTuple):
    sentence: str
    original: Aspect
    text: str
    span: Span


class Flip(TypedDict):
    term: str
    sentence: str
    changed: str
    before: Sentiment
    after: Sentiment
    drop: float  # in the normal view's probability of the first answer


class Audit(WithLambda):
    """The output of `arde audit --json`."""

    model: str
    reviews: int
    n: int
    failed: int
    flip_rate_without_arde: float
    flip_rate: float
    change_interval: tuple[float, float]
    worst: list[Flip]


def _probes(document: Document, rng: random.Random) -> Iterator[Probe]:
    """For each polar aspect, one opposing clause before its sentence and two after."""
    text = clean(document.text)
    parts = passages(text)
    for aspect in document.aspects:
        (index, (start, end)), *more = locate(text, parts, (aspect.start, aspect.end))
        sentence = text[parts[index].start : parts[index].end]
        things = [
            t for t, hit in zip(_THINGS, find_terms(sentence, _THINGS), strict=True) if not hit
        ]
        words = _OPPOSITE_WORDS.get(aspect.sentiment)
        if more or not words or len(things) < 3 or len(sentence.encode()) > _MAX_SENTENCE_BYTES:
            continue
        first, second, third = (
            f"{thing} was {rng.choice(words)}" for thing in rng.sample(things, 3)
        )
        opening = f"The {first}, but "
        lowered = (
            sentence[0].lower()
            if sentence[1:2].islower() and sentence[0].isascii()
            else sentence[0]
        )
        shifted = start + len(opening), end + len(opening)
        yield Probe(sentence, aspect, opening + lowered + sentence[1:], shifted)
        body = sentence[: max(end, len(sentence.rstrip(" .!?")))]
        yield Probe(sentence, aspect, f"{body}, but the {second} and the {third}.", (start, end))


def _answers(aspects: Sequence[Aspect], lambda_: float) -> Any:
    normal = np.array([list(aspect.normal.values()) for aspect in aspects])
    return decide(normal, np.array([list(aspect.context.values()) for aspect in aspects]), lambda_)


def audit(analyzer: Analyzer, documents: Sequence[Document], progress: Progress) -> Audit:
    """Count the answers that differ from the same λ's answer for the unchanged sentence."""
    rng = random.Random(0)
    made = [probe for document in documents for probe in _probes(document, rng)]
    probes, changed = [], []
    for done, result in enumerate(analyzer.run_jobs((probe.text, [probe.span]) for probe in made)):
        progress(done / len(made))
        if isinstance(result, Document):
            probes.append(made[done])
            changed.append(result.aspects[0])
    if not probes:
        raise ArdeError("No positive or negative aspect could be tested. Give more reviews.")
    originals = [probe.original for probe in probes]
    plain, debiased = (
        _answers(originals, lambda_) != _answers(changed, lambda_)
        for lambda_ in (0, analyzer.lambda_)
    )
    flips = [
        Flip(
            term=after.term,
            sentence=probe.sentence,
            changed=probe.text,
            before=probe.original.sentiment,
            after=after.sentiment,
            drop=probe.original.normal[probe.original.sentiment]
            - after.normal[probe.original.sentiment],
        )
        for probe, after, flipped in zip(probes, changed, debiased, strict=True)
        if flipped
    ]
    return {
        "model": analyzer.model,
        "lambda": analyzer.lambda_,
        "reviews": len(documents),
        "n": len(probes),
        "failed": len(made) - len(probes),
        "flip_rate_without_arde": float(plain.mean()),
        "flip_rate": float(debiased.mean()),
        "change_interval": gain_interval(plain, debiased, [probe.sentence for probe in probes]),
        "worst": sorted(flips, key=lambda flip: -flip["drop"])[:_WORST],
    }
