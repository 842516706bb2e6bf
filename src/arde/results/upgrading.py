"""Bringing a record that an earlier release stored up to today's format."""

from arde.core.record import FindingRecord, Record
from arde.tables.answers import is_answer
from arde.text.clauses import clause_of, text_clauses
from arde.text.cleaning import clean
from arde.text.language import language_of


def upgraded(record: Record) -> Record:
    """Return the record with what format 1 lacks: a finding for each aspect, and the language."""
    if record.format > 1:
        return record
    cleaned = clean(record.text)
    clauses = text_clauses(cleaned) if record.aspects else []
    for aspect in record.aspects:
        opinions = [(o.start, o.end) for o in aspect.opinions if o.start is not None and o.end]
        start, end = clause_of(clauses, (aspect.start, aspect.end), opinions)
        record.findings.append(
            FindingRecord(
                text=record.text[start:end],
                start=start,
                end=end,
                aspect=aspect,
                sentiment=aspect.sentiment,
                confidence=aspect.confidence,
                topic=aspect.topic,
            )
        )
    record.language, record.answered = language_of(cleaned), is_answer(record.text)
    return record
