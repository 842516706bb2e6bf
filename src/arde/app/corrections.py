"""An analyst's corrections of sentiment. They lie over the stored records, which never change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from arde.app.store import Store, text_key
from arde.codebook.decisions import text_key as reading_key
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
    decided: Feedback | None = None  # with it, the findings that a language model added are there

    def __iter__(self) -> Iterator[Record]:
        for place, record in enumerate(self.store.records(self.files)):
            if not place:  # columns are looked for in the first rows, and a later file may add one
                missing = (name for name in self.columns if name and name not in record.fields)
                record.fields |= dict.fromkeys(missing)
            if self.decided is not None:
                record.findings, _ = self.decided.segments_of(record)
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
            for index, finding in zip(
                _findings_of(feedback, record), feedback.segments_of(record)[0], strict=False
            )
        }
    return [keys[finding] for finding in findings]


def _read_alike(
    store: Store, feedback: Feedback, keys: Set[str], known: Sequence[Record]
) -> list[Record]:
    """Return the other records with these readings: texts that differ only in what is masked."""
    texts = (text for text, key in zip(feedback.texts, feedback.keys, strict=True) if key in keys)
    places = {(int(feedback.rows[text.review]), text.column) for text in texts}
    places -= {(record.row, record.text_column) for record in known}
    records = [r for row, at in places for r in store.records_of_row(row) if r.text_column == at]
    for record in records:
        record.findings, _ = feedback.segments_of(record)
    return records


class Corrected(NamedTuple):
    feedback: Feedback  # as the corrected records would give it
    findings: frozenset[int]
    overruled: Mapping[str, Set[str]]  # problems, by the key of a language model's reading


def correct_feedback(store: Store, feedback: Feedback, sentiments: Sentiments) -> Corrected:
    """A finding that a language model added is corrected as any other, and keeps its index."""
    if not sentiments:
        return Corrected(feedback, frozenset(), {})
    records = store.records_with_texts({key.partition(":")[0] for key in sentiments})
    overruled = defaultdict(set)
    for record in records:
        record.findings, decided = feedback.segments_of(record)
        for finding, segment in zip(corrected(record, sentiments).findings, decided, strict=True):
            is_fault = segment.decided and segment.decided not in feedback.decisions.requests
            if is_fault and finding.sentiment is not Sentiment.NEGATIVE:
                key = reading_key(feedback.people.masked(record.text, record))
                overruled[key].add(segment.decided)
    records += _read_alike(store, feedback, overruled.keys(), records)
    feedback = replace(feedback, decisions=feedback.decisions.without(overruled))
    found, segments, changed = feedback.findings, list(feedback.corpus.segments), set()
    places, kinds, confidence = found.segment.copy(), found.kind.copy(), found.confidence.copy()
    for record in records:
        indices, (_, own) = _findings_of(feedback, record), feedback.segments_of(record)
        for index, finding, segment in zip(indices, record.findings, own, strict=False):
            places[index], kinds[index] = len(segments), segment.kind
            segments.append(segment)
            if finding_key(record, finding) in sentiments:
                confidence[index] = 100
                changed.add(index)
    found = found._replace(segment=places, kind=kinds, confidence=confidence)
    found, corpus = sorted_corpus(found, segments, len(feedback))
    feedback = replace(feedback, findings=found, corpus=corpus)
    return Corrected(feedback, frozenset(changed), overruled)
