"""Records, read once into the compact form that every count is made from. A review is a person."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from arde.codebook.corpus import Corpus
from arde.codebook.entries import OTHER
from arde.codebook.segments import Segment, segments_of
from arde.core.errors import ArdeError
from arde.core.record import Cells, Record
from arde.core.types import Array
from arde.insights.schema import RowCounts
from arde.insights.settings import Settings
from arde.tables.scale_choice import RatingTally
from arde.tables.table import SAMPLE_ROWS, cell_text
from arde.text.cleaning import clean
from arde.text.personal import mask

# Many people write "Great app". Few share a sentence, and none a paragraph and every other cell.
_REPEAT_WORDS, _COPY_WORDS = 5, 15
_MAX_FAILURES = 100


class Text(NamedTuple):
    """What one review says in one text column."""

    review: int
    column: str | None
    text: str


class Findings(NamedTuple):
    """An entry for each finding, in the order of the records."""

    review: Array
    text: Array  # an index into Feedback.texts
    segment: Array  # an index into Corpus.segments
    start: Array
    end: Array
    kind: Array
    confidence: Array  # in hundredths


@dataclass(frozen=True, kw_only=True)
class Feedback:
    settings: Settings  # with the columns that were found
    model: str
    lambda_: float
    counts: RowCounts
    languages: Counter[str]  # of the rows that the model cannot read
    not_english: int  # among the reviews that are counted
    failures: list[str]
    rows: Array  # of each review, in the result file
    columns: dict[str, list[str]]
    silent: dict[str, list[str]]  # the same cells, of people with no comment that can be read
    texts: list[Text]
    findings: Findings
    corpus: Corpus
    has_topics: bool

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, column: str | None) -> list[str]:
        """Return each review's cell in the group, date or rating column. None gives blanks."""
        return self.columns[column] if column else [""] * len(self)

    def clause(self, finding: int) -> str:
        found = self.findings
        return self.texts[int(found.text[finding])].text[found.start[finding] : found.end[finding]]

    def of_kind(self, findings: Array, kind: int) -> Array:
        return np.asarray(findings[self.findings.kind[findings] & kind > 0])

    def reviews(self, findings: Array, kind: int) -> Array:
        """Return the distinct reviews that have one of these findings of this kind."""
        return np.unique(self.findings.review[self.of_kind(findings, kind)])

    def segments_of(self, record: Record) -> list[Segment]:
        """Return the segments of one of the records, as the corpus has them."""
        return [_marked(segment, self.has_topics) for segment in _segments(record)]


def _segments(record: Record) -> list[Segment]:
    return segments_of(record.findings, mask(clean(record.text))) if record.findings else []


def _marked(segment: Segment, has_topics: bool) -> Segment:
    """Where an earlier run gave topics, having none is a decision too."""
    return segment._replace(topic=segment.topic or OTHER) if has_topics else segment


def people(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Yield each row's records, one for each text column."""
    person: list[Record] = []
    for record in records:
        if person and (
            record.row != person[0].row or record.text_column in (r.text_column for r in person)
        ):
            yield person
            person = []
        person.append(record)
    if person:
        yield person


def read_feedback(records: Iterable[Record], settings: Settings) -> Feedback:
    rows = people(records)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise ArdeError(f"{settings.source} holds no results. Run `arde analyze` again.")
    reader = _Reader(settings.completed([person[0].fields for person in sample]))
    for person in chain(sample, rows):
        reader.add(person)
    return reader.finish(sample[0][0])


def _fingerprint(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()


class _Reader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._counts = RowCounts()
        self._languages: Counter[str] = Counter()
        self._not_english = 0
        self._failures: list[str] = []
        self._texts: list[Text] = []
        self._rows = array("q")
        asked = settings.by, settings.date_column, settings.rating_column
        self._columns: dict[str, list[str]] = {column: [] for column in asked if column}
        self._silent: dict[str, list[str]] = {column: [] for column in self._columns}
        rated = settings.rating_column
        self._tally = RatingTally(rated) if rated and not settings.scale else None
        self._segments: dict[Segment, int] = {}
        self._seen: set[bytes] = set()
        self._found = array("i")

    def add(self, person: Sequence[Record]) -> None:
        counts = self._counts
        counts.total += 1
        errors = [record.error for record in person if record.error]
        self._failures += errors[: _MAX_FAILURES - len(self._failures)]
        answered = [record for record in person if record.answered and not record.error]
        usable = [record for record in answered if record.readable]
        if self._tally and not errors:
            self._tally.add(person[0].fields, (record.text for record in person))
        if not (usable or errors):
            for column, cells in self._silent.items():
                cells.append(cell_text(person[0].fields.get(column)))
        if not answered:
            counts.failed += bool(errors)
            counts.blank += not errors
        elif not usable:
            counts.unreadable += 1
            self._languages[answered[0].language or "unknown"] += 1
        elif self._is_copy(usable, person[0].fields):
            counts.copies += 1
        else:
            for record in usable:
                self._add_text(record)
            self._not_english += any(record.language not in (None, "en") for record in usable)
            self._rows.append(person[0].row)
            for column, cells in self._columns.items():
                cells.append(cell_text(person[0].fields.get(column)))

    def _is_copy(self, records: Sequence[Record], fields: Cells) -> bool:
        """Return whether an earlier row is the same throughout. Count one that shares its text."""
        words = " ".join(record.text for record in records).casefold().split()
        if len(words) < _REPEAT_WORDS:
            return False
        text = " ".join(words)
        same_text, same_row = _fingerprint(text), _fingerprint(f"{text}{fields}")
        if len(words) >= _COPY_WORDS and same_row in self._seen:
            return True
        self._counts.duplicates += same_text in self._seen
        self._seen.update((same_text, same_row))
        return False

    def _add_text(self, record: Record) -> None:
        review, text = len(self._rows), len(self._texts)
        for finding, segment in zip(record.findings, _segments(record), strict=True):
            index = self._segments.setdefault(segment, len(self._segments))
            self._found.extend((review, text, index, finding.start, finding.end))
            self._found.extend((segment.kind, round(100 * finding.confidence)))
        self._texts.append(Text(review, record.text_column, record.text))

    def finish(self, first: Record) -> Feedback:
        table = np.array(self._found, dtype=np.int32).reshape(-1, len(Findings._fields))
        findings, segments = Findings(*table.T), sorted(self._segments)
        places = np.argsort([self._segments[segment] for segment in segments]).astype(np.int32)
        findings = findings._replace(segment=places[findings.segment])
        pairs = np.unique(np.stack([findings.segment, findings.review]), axis=1)
        authors = np.split(pairs[1], np.searchsorted(pairs[0], range(1, len(segments))))
        has_topics = any(segment.topic for segment in segments)
        return Feedback(
            settings=self._settings.scaled(self._tally) if self._tally else self._settings,
            model=first.model,
            lambda_=first.lambda_,
            counts=self._counts,
            languages=self._languages,
            not_english=self._not_english,
            failures=self._failures,
            rows=np.array(self._rows, dtype=np.int64),
            columns=self._columns,
            silent=self._silent,
            texts=self._texts,
            findings=findings,
            corpus=Corpus(
                [_marked(segment, has_topics) for segment in segments],
                authors[: len(segments)],
                len(self._rows),
            ),
            has_topics=has_topics,
        )
