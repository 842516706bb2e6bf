"""Labelling clauses from data that marks opinion words."""

from collections.abc import Sequence
from typing import NamedTuple

from arde.core.types import Clause, Sentiment, Span, overlap
from arde.text.clauses import rule_clauses
from arde.text.cleaning import clean
from arde.text.sentences import sentences


class Marked(NamedTuple):
    opinion: Span
    sentiment: Sentiment
    aspect: Span | None


def judged_clauses(text: str, marked: Sequence[Marked]) -> tuple[Clause, ...]:
    """Return a text's clauses, given all its opinions. None parts an opinion from its aspect.

    A lukewarm opinion leaves its clause's labels open, and such data says nothing of requests.
    """
    text, clauses = clean(text), []
    for start, end in sentences(text):
        own = [mark for mark in marked if overlap(mark.opinion, (start, end))]
        whole = [_hull(mark, own, (start, end)) for mark in own]
        for a, b in rule_clauses(text[start:end], [(a - start, b - start) for a, b in whole]):
            span = start + a, start + b
            said = {mark.sentiment for mark in own if overlap(mark.opinion, span)}
            silent = None if Sentiment.NEUTRAL in said else 0.0
            chances = (
                1.0 if s in said else silent for s in (Sentiment.POSITIVE, Sentiment.NEGATIVE)
            )
            clauses.append(Clause(*span, next(chances), next(chances)))
    return tuple(clauses)


def _hull(mark: Marked, others: Sequence[Marked], sentence: Span) -> Span:
    """Return what must stay in one clause: the opinion, with the aspect if it is its nearest."""
    aspect = mark.aspect
    if not aspect or not overlap(aspect, sentence):
        return mark.opinion
    own = (other.opinion for other in others if other.aspect == aspect)
    if mark.opinion != min(own, key=lambda span: abs(span[0] - aspect[0])):
        return mark.opinion
    return min(aspect[0], mark.opinion[0]), max(aspect[1], mark.opinion[1])
