"""Masking a record and making its segments only once, as that is most of the cost of reading it."""

from arde.codebook.decisions import Decisions
from arde.codebook.segments import Segment, segments_of
from arde.core.record import FindingRecord, Record
from arde.insights.people import People, fingerprint

# The masked text and the segments, by a checksum of all that they are made from.
Segmented = dict[bytes, tuple[str, list[Segment]]]


def segmented(
    record: Record, people: People, decisions: Decisions, known: Segmented | None
) -> tuple[str, list[FindingRecord], list[Segment]]:
    """Return a record's masked text, findings and segments. `known` is used and added to."""
    if known is None or decisions.readings:
        masked = people.masked(record.text, record)
        return masked, *decisions.applied(record, masked)
    key = fingerprint(record.text, people.names(record), *map(_facts, record.findings))
    if key not in known:
        masked = people.masked(record.text, record)
        known[key] = masked, segments_of(record.findings, masked)
    masked, segments = known[key]
    return masked, record.findings, segments


def _facts(f: FindingRecord) -> tuple[object, ...]:
    """Return all that `segments_of` reads of a finding."""
    aspect = f.aspect and (f.aspect.start, f.aspect.end)
    return f.text, f.start, f.end, aspect, str(f.sentiment), f.request, f.topic
