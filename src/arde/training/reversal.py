"""Turning praise into complaint and back, with opinion words from the training data alone."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from arde.core.types import Example, Sentiment, Span, Target

_OPPOSITE = {Sentiment.POSITIVE: Sentiment.NEGATIVE, Sentiment.NEGATIVE: Sentiment.POSITIVE}
_MAX_WORDS = 3
_NEGATE_SHARE = 0.4
_COPULA = re.compile(r"\b(?:is|are|was|were) (?=(?:(?:very|really|so|quite|always) )?$)")
_DETERMINER = re.compile(r"(?:^|\b(?:a|an|the|very|really|and|with|has|have) |, )$", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|no|never|nothing|hardly)\b|n['’]t\b", re.IGNORECASE)
_ARTICLE = re.compile(r"\b[aA](n?) $")

# "The lid is flimsy" and "a flimsy lid". Any predicate fits the first, and one word the second.
Slot = Literal["predicate", "attribute"]


class _Edit(NamedTuple):
    """text[start:end] becomes `lead`, which mends an article, and then the new opinion."""

    start: int
    end: int
    lead: str
    opinion: str


def _slot(text: str, target: Target, opinion: Span) -> Slot | None:
    before, words = text[: opinion[0]], text[slice(*opinion)]
    if len(words.split()) > _MAX_WORDS or _NEGATION.search(" ".join(before.split()[-4:])):
        return None
    ends_clause = re.match(r"\s*(?:$|[.,;!)]|(?:and|but)\b)", text[opinion[1] :])
    if opinion[0] > target.end and _COPULA.search(before) and ends_clause:
        return "predicate"
    adjacent = text[opinion[1] : target.start] == " " and " " not in words
    return "attribute" if adjacent and _DETERMINER.search(before) else None


class Reverser:
    """Swaps an opinion for one that the data gives the opposite label, or negates it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        labels: dict[str, list[Sentiment | None]] = defaultdict(list)
        predicates = set()
        for example in examples:
            for target in example.labelled:
                for opinion in target.opinions or ():
                    words = example.text[slice(*opinion)].lower()
                    labels[words].append(target.sentiment)
                    if _slot(example.text, target, opinion) == "predicate":
                        predicates.add(words)
        self._pools: dict[tuple[Slot, Sentiment | None], list[str]] = defaultdict(list)
        for words in sorted(predicates):
            # One sighting may be a quirk, and a word such as "long" cuts both ways.
            first, *others = labels[words]
            if others and set(others) == {first}:
                self._pools["predicate", first].append(words)
                if " " not in words:
                    self._pools["attribute", first].append(words)

    def reverse(self, example: Example, rng: random.Random) -> Example | None:
        """The example with one opinion reversed, or None where that cannot be done safely."""
        for target in rng.sample(example.labelled, len(example.labelled)):
            if target.sentiment in _OPPOSITE and target.opinions and len(target.opinions) == 1:
                opinion = target.opinions[0]
                edit = self._edit(example.text, target, opinion, rng)
                if edit and _stands_alone(example, opinion, edit):
                    return _apply(example, opinion, edit)
        return None

    def _edit(self, text: str, target: Target, opinion: Span, rng: random.Random) -> _Edit | None:
        if not (slot := _slot(text, target, opinion)):
            return None
        (start, end), words = opinion, text[slice(*opinion)]
        if words.startswith("not "):
            return _Edit(start, end, "", words.removeprefix("not "))
        copula = _COPULA.search(text[:start])
        praise = target.sentiment is Sentiment.POSITIVE  # "not awful" would hardly be praise
        if copula and slot == "predicate" and praise and rng.random() < _NEGATE_SHARE:
            return _Edit(copula.end(), end, "", "not " + text[copula.end() : end])
        pool = self._pools[slot, Sentiment.NEGATIVE if praise else Sentiment.POSITIVE]
        if not pool:
            return None
        new = rng.choice(pool)
        new = new.capitalize() if words[0].isupper() else new
        if article := _ARTICLE.search(text[:start]):
            return _Edit(article.start(1), end, "n " if new[0] in "aeiouAEIOU" else " ", new)
        return _Edit(start, end, "", new)


def _stands_alone(example: Example, opinion: Span, edit: _Edit) -> bool:
    """No other mark is touched, and whatever shares the opinion has no second one."""
    return all(
        end <= edit.start or start >= edit.end
        for target in example.marked
        for start, end in (
            target.span,
            *(() if target.opinions == (opinion,) else target.opinions or ()),
        )
    )


def _apply(example: Example, opinion: Span, edit: _Edit) -> Example:
    first = edit.start + len(edit.lead)
    last = first + len(edit.opinion)

    def moved(span: Span) -> Span:
        by = last - edit.end if span[0] >= edit.end else 0
        return span[0] + by, span[1] + by

    targets = []
    for target in example.marked:
        start, end = moved(target.span)
        opinions = target.opinions and tuple(map(moved, target.opinions))
        sentiment = target.sentiment
        if target.opinions == (opinion,):
            opinions, sentiment = ((first, last),), sentiment and _OPPOSITE.get(sentiment)
        # A teacher judged the sentence as it was.
        targets.append(
            replace(target, start=start, end=end, sentiment=sentiment, opinions=opinions, soft=None)
        )
    text = example.text[: edit.start] + edit.lead + edit.opinion + example.text[edit.end :]
    return replace(example, text=text, targets=tuple(targets), clauses=())
