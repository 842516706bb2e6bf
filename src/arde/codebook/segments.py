"""From findings to segments: what the encoder reads of each, and what a codebook needs to know."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arde.core.record import FindingRecord
from arde.core.types import Finding, Sentiment, Span
from arde.text.clauses import text_clauses
from arde.text.cleaning import clean
from arde.text.personal import MASK, mask

MAX_CHARS = 400  # of one clause
PRAISE, COMPLAINT, REQUEST = 1, 2, 4  # the bits of a finding's kind
_KINDS = {Sentiment.POSITIVE: PRAISE, Sentiment.NEGATIVE: COMPLAINT, Sentiment.NEUTRAL: 0}
_PIN_CHARS = 200  # less than a quote keeps, so that a shortened quote still finds its clause
_REMEMBERED = 1 << 15  # texts: masking is slow, and a codebook's are read again after each edit
_BETWEEN_ITEMS = re.compile(r"\s*(?:,?\s*(?:and|or|&|/)|,)\s*(?:the\s+)?", re.IGNORECASE)
_UNREAD = re.compile(rf"(?<!\w)@\w+|https?://\S+|{MASK}+")

AnyFinding = Finding | FindingRecord


class Phrase(NamedTuple):
    """Masked text of at most MAX_CHARS, and the place in it of the aspect, if it has one."""

    text: str
    aspect: Span = (0, 0)

    @property
    def term(self) -> str:
        return self.text[slice(*self.aspect)]


class Segment(NamedTuple):
    """A finding, less its place. Findings with equal segments are coded alike."""

    phrase: Phrase
    kind: int
    keys: tuple[str, ...] = ()  # under which a pin finds it
    topic: str = ""  # stored with it by an earlier run
    offered: int = -1  # if a language model read its review, how many problems it chose from
    decided: str = ""  # the problem that the model gave it


def _blanked(masked: str) -> str:
    """Return the text without handles, links and masks, none of which may decide a group."""
    return _UNREAD.sub(lambda found: " " * len(found[0]), masked)


def example_text(text: str) -> str:
    """Return a clause as a codebook lists it."""
    return " ".join(_blanked(mask(clean(text))[:MAX_CHARS]).split())


@lru_cache(_REMEMBERED)
def phrase_of_text(text: str) -> Phrase:
    return Phrase(example_text(text))


def clause_phrases(text: str) -> list[Phrase]:
    """Return a whole text's clauses, cut by rule."""
    cleaned = clean(text)
    return [phrase_of_text(cleaned[start:end]) for start, end in text_clauses(cleaned)]


def without_words(phrase: Phrase, words: Sequence[str]) -> Phrase:
    """Return the phrase with these words and their plurals blanked, unless it is nothing else."""
    if not words:
        return phrase
    pattern = rf"(?i)\b(?:{'|'.join(map(re.escape, words))})(?:'?s)?\b"
    text = re.sub(pattern, lambda found: " " * len(found[0]), phrase.text)
    return phrase._replace(text=text) if re.search(r"\w", text) else phrase


@lru_cache(_REMEMBERED)
def pin_key(clause: str) -> str:
    """Return what a clause shares with itself masked, or in another case or punctuation."""
    text = mask(clean(clause)).casefold()
    return (" ".join(re.findall(r"\w+", text)) or text.strip())[:_PIN_CHARS]


def segments_of(findings: Sequence[AnyFinding], masked: str) -> list[Segment]:
    """Return a segment for each of a text's findings, given that text cleaned and masked."""
    kinds = [_KINDS[f.sentiment] | REQUEST * f.request for f in findings]
    faulted = {(f.start, f.end) for f, kind in zip(findings, kinds, strict=True) if kind > PRAISE}
    segments, text = [], _blanked(masked)
    for finding, kind, listed in zip(findings, kinds, _lists(findings), strict=True):
        # A pin on a clause that both praises and complains leaves the praise alone.
        pinnable = kind > PRAISE or (finding.start, finding.end) not in faulted
        wordings = {finding.text, masked[finding.start : finding.end]} if pinnable else set()
        keys = tuple(sorted(set(map(pin_key, wordings))))
        segments.append(Segment(_phrase(finding, listed, text), kind, keys, finding.topic or ""))
    return segments


def _lists(findings: Sequence[AnyFinding]) -> list[Span]:
    """Return for each finding the list that its aspect stands in, such as "food and service"."""
    lists: list[list[AnyFinding]] = []
    for finding in findings:
        if not (lists and _are_listed(lists[-1][-1], finding)):
            lists.append([])
        lists[-1].append(finding)
    return [
        ((own[0].aspect or own[0]).start, (own[-1].aspect or own[-1]).end)
        for own in lists
        for _ in own
    ]


def _are_listed(before: AnyFinding, after: AnyFinding) -> bool:
    if not (before.aspect and after.aspect):
        return False
    start, end = before.aspect.end, after.aspect.start
    holders = [f for f in (before, after) if f.start <= start and end <= f.end]
    return any(_BETWEEN_ITEMS.fullmatch(f.text, start - f.start, end - f.start) for f in holders)


def _phrase(finding: AnyFinding, listed: Span, text: str) -> Phrase:
    """Return the clause with its aspect, and without the others of that list."""
    if finding.aspect is None:
        return Phrase(" ".join(text[finding.start : finding.end][:MAX_CHARS].split()))
    before = text[max(finding.start, listed[0] - MAX_CHARS // 2) : listed[0]]
    term = text[finding.aspect.start : finding.aspect.end][: MAX_CHARS // 2]
    after = text[listed[1] : min(finding.end, listed[1] + MAX_CHARS)]
    return Phrase((before + term + after)[:MAX_CHARS], (len(before), len(before) + len(term)))
