"""From findings, and from texts that were never analysed, to what the encoder reads."""

import re
from collections.abc import Sequence

from arde.core.record import FindingRecord
from arde.core.types import Finding, Span
from arde.text.clauses import text_clauses
from arde.text.cleaning import clean
from arde.topics.encoder import MAX_CHARS, Phrase
from arde.topics.vocabulary import WORD, is_name

_BETWEEN_ITEMS = re.compile(r"\s*(?:,?\s*(?:and|or|&|/)|,)\s*(?:the\s+)?", re.IGNORECASE)


def phrases_of(findings: Sequence[Finding] | Sequence[FindingRecord]) -> list[Phrase]:
    """Return the clause of each of a text's findings, with its aspect.

    In a list such as "great food and service", each aspect is read without the others.
    """
    lists: list[list[int]] = [[0]] if findings else []
    for index in range(1, len(findings)):
        if not _are_listed(findings[index - 1], findings[index]):
            lists.append([])
        lists[-1].append(index)
    return [
        _phrase(findings[index], (_span(findings[own[0]])[0], _span(findings[own[-1]])[1]))
        for own in lists
        for index in own
    ]


def _span(finding: Finding | FindingRecord) -> Span:
    part = finding.aspect or finding
    return part.start, part.end


def _are_listed(before: Finding | FindingRecord, after: Finding | FindingRecord) -> bool:
    if not (before.aspect and after.aspect):
        return False
    start, end = before.aspect.end, after.aspect.start
    holders = [f for f in (before, after) if f.start <= start and end <= f.end]
    return any(_BETWEEN_ITEMS.fullmatch(f.text, start - f.start, end - f.start) for f in holders)


def _phrase(finding: Finding | FindingRecord, whole_list: Span) -> Phrase:
    if finding.aspect is None:
        return phrase_of_text(finding.text)
    start, end = (max(0, edge - finding.start) for edge in whole_list)
    before = finding.text[max(0, start - MAX_CHARS // 2) : start]
    term = finding.aspect.term[: MAX_CHARS // 2]
    text = clean((before + term + finding.text[end : end + MAX_CHARS])[:MAX_CHARS])
    phrase = Phrase(text, (len(before), len(before) + len(term)))
    return Phrase(text) if _names_a_brand(phrase) else phrase  # a name says nothing of the topic


def _names_a_brand(phrase: Phrase) -> bool:
    """Return whether the phrase's aspect is only a name."""
    words = WORD.findall(phrase.term)
    first = phrase.aspect is not None and not phrase.text[: phrase.aspect[0]].strip()
    return bool(words) and all(is_name(word, first) for word in words)


def phrase_of_text(text: str) -> Phrase:
    return Phrase(clean(text[:MAX_CHARS]))


def clause_phrases(text: str) -> list[Phrase]:
    """Return a whole text's clauses, cut by rule."""
    cleaned = clean(text)
    return [phrase_of_text(cleaned[start:end]) for start, end in text_clauses(cleaned)]
