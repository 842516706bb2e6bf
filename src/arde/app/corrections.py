"""An analyst's corrections of sentiment. They lie over the stored records, which never change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from arde.app.store import Store, text_key
from arde.core.record import FindingRecord, Record
from arde.core.types import Sentiment
from arde.insights.feedback import Feedback, sorted_corpus

Sentiments = Mapping[str, Sentiment]


def finding_key(record: Record, finding: FindingRecord) -> str:
    """Return a key that holds for every copy of a review, in this month's file and the next."""
    aspect = finding.aspect.start if finding.aspect else ""
    return f"{text_key(record.text)}:{finding.start}:{finding.end}:{aspect}"


def corrected(record: Record, sentiments: Sentiments) -> Record:
    for finding in record.findings if sentiments else ():
        if sentiment := sentiments.get(finding_key(record, finding)):
            finding.sentiment, finding.confidence = sentiment, 1.0
            if own := finding.aspect:
                for aspect in (own, *record.aspects):
                    if (aspect.start, aspect.end) == (own.start, own.end):
                        aspect.sentiment, aspect.confidence = sentiment, 1.0
    return record


@dataclass(frozen=True)
class ProjectRecords:
    """The records of some of a project's files, which can be iterated again and again."""

    store: Store
    files: Sequence[int]
    columns: Sequence[str | None]
    sentiments: Sentiments

    def __iter__(self) -> Iterator[Record]:
        for place, record in enumerate(self.store.records(self.files)):
            if not place:  # columns are looked for in the first rows, and a later file may add one
                missing = (name for name in self.columns if name and name not in record.fields)
                record.fields |= dict.fromkeys(missing)
            yield corrected(record, self.sentiments)


def _findings_of(feedback: Feedback, record: Record) -> list[int]:
    """Return a record's findings, or none if it is not counted."""
    found, review = feedback.findings, int(np.searchsorted(feedback.rows, record.row))
    if review == len(feedback) or feedback.rows[review] != record.row:
        return []
    own = range(*np.searchsorted(found.review, np.array([review, review + 1], found.review.dtype)))
    return [i for i in own if feedback.texts[found.text[i]].column == record.text_column]


def keys_of(store: Store, feedback: Feedback, findings: Sequence[int]) -> list[str]:
    rows = set(feedback.rows[feedback.findings.review[findings]].tolist())
    with store.transaction(writing=False):
        keys = {
            index: finding_key(record, finding)
            for row in rows
            for record in store.records_of_row(row)
            for index, finding in zip(_findings_of(feedback, record), record.findings, strict=False)
        }
    return [keys[finding] for finding in findings]


def correct_feedback(
    store: Store, feedback: Feedback, sentiments: Sentiments
) -> tuple[Feedback, frozenset[int]]:
    """Return the feedback that the corrected records would give, and the corrected findings."""
    if not sentiments:
        return feedback, frozenset()
    found, segments, changed = feedback.findings, list(feedback.corpus.segments), set()
    places, kinds, confidence = found.segment.copy(), found.kind.copy(), found.confidence.copy()
    for record in store.records_with_texts({key.partition(":")[0] for key in sentiments}):
        _, own = feedback.segments_of(corrected(record, sentiments))
        indices = _findings_of(feedback, record)
        for index, finding, segment in zip(indices, record.findings, own, strict=False):
            places[index], kinds[index] = len(segments), segment.kind
            segments.append(segment)
            if finding_key(record, finding) in sentiments:
                confidence[index] = 100
                changed.add(index)
    found = found._replace(segment=places, kind=kinds, confidence=confidence)
    found, corpus = sorted_corpus(found, segments, len(feedback))
    return replace(feedback, findings=found, corpus=corpus), frozenset(changed)
