"""From findings, and from texts that were never analysed, to what the encoder reads."""

from arde.core.record import FindingRecord
from arde.core.types import Finding
from arde.text.clauses import text_clauses
from arde.text.cleaning import clean
from arde.topics.encoder import MAX_CHARS, Phrase
from arde.topics.vocabulary import names_a_brand


def phrase_of(finding: Finding | FindingRecord) -> Phrase:
    """Return a finding's clause with its aspect. A name is no aspect: it says nothing of topics."""
    if finding.aspect is None:
        return phrase_of_text(finding.text)
    start, end = finding.aspect.start - finding.start, finding.aspect.end - finding.start
    left = max(0, min(start - MAX_CHARS // 2, len(finding.text) - MAX_CHARS))
    text = clean(finding.text[left : left + MAX_CHARS])
    phrase = Phrase(text, (start - left, min(end - left, MAX_CHARS)))
    return Phrase(text) if names_a_brand(phrase) else phrase


def phrase_of_text(text: str) -> Phrase:
    return Phrase(clean(text[:MAX_CHARS]))


def clause_phrases(text: str) -> list[Phrase]:
    """Return a whole text's clauses, cut by rule."""
    cleaned = clean(text)
    return [phrase_of_text(cleaned[start:end]) for start, end in text_clauses(cleaned)]
