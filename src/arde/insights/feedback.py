"""Records, read once into the compact form that every count is made from. A review is a person."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from arde.core.errors import ArdeError
from arde.core.record import Cells, Record
from arde.core.types import Array, Sentiment
from arde.insights.answers import RowCounts
from arde.insights.questions import Questions
from arde.tables.table import SAMPLE_ROWS, cell_text
from arde.topics.encoder import Phrase
from arde.topics.phrases import phrases_of

PRAISE, COMPLAINT, REQUEST = 1, 2, 4  # the bits of a finding's kind
_KINDS = {Sentiment.POSITIVE: PRAISE, Sentiment.NEGATIVE: COMPLAINT, Sentiment.NEUTRAL: 0}
# Many people write "Great app". Few share a sentence, and none a paragraph and every other cell.
_REPEAT_WORDS, _COPY_WORDS = 5, 15
_MAX_FAILURES = 100


class Text(NamedTuple):
    """What one review says in one text column."""

    review: int
    column: str | None
    text: str


class Findings(NamedTuple):
    """An entry for each finding that praises, complains or asks, in the order of the records."""

    review: Array
    text: Array  # an index into Feedback.texts
    phrase: Array  # an index into Feedback.phrases
    start: Array
    end: Array
    kind: Array
    confidence: Array  # in hundredths
    topic: Array  # an index into Feedback.stored_topics, or -1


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


def _fingerprint(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()


class Feedback:
    def __init__(self, records: Iterable[Record], questions: Questions) -> None:
        rows = people(records)
        sample = list(islice(rows, SAMPLE_ROWS))
        if not sample:
            raise ArdeError(f"{questions.source} holds no results. Run `arde analyze` again.")
        self.model, self.lambda_ = sample[0][0].model, sample[0][0].lambda_
        self.questions = questions.completed([person[0].fields for person in sample])
        self.counts = RowCounts()
        self.languages: Counter[str] = Counter()  # of the rows that the model cannot read
        self.not_english = 0  # among the reviews that are counted
        self.failures: list[str] = []
        self.texts: list[Text] = []
        self._rows = array("q")
        asked = self.questions.by, self.questions.date_column, self.questions.rating_column
        self._cells: dict[str, list[str]] = {column: [] for column in asked if column}
        self._phrases: dict[Phrase, int] = {}
        self._topics: dict[str, int] = {}
        self._seen: set[bytes] = set()
        self._found = array("i")
        for person in chain(sample, rows):
            self._add(person)
        self.rows = np.array(self._rows, dtype=np.int64)
        self.phrases, self.stored_topics = list(self._phrases), list(self._topics)
        table = np.array(self._found, dtype=np.int32).reshape(-1, len(Findings._fields))
        self.findings = Findings(*table.T)
        del self._phrases, self._seen, self._found

    def __len__(self) -> int:
        return len(self._rows)

    def cells(self, column: str | None) -> list[str]:
        """Return each review's cell in the group, date or rating column. None gives blanks."""
        return self._cells[column] if column else [""] * len(self)

    def clause(self, finding: int) -> str:
        found = self.findings
        return self.texts[int(found.text[finding])].text[found.start[finding] : found.end[finding]]

    def of_kind(self, findings: Array, kind: int) -> Array:
        return np.asarray(findings[self.findings.kind[findings] & kind > 0])

    def reviews(self, findings: Array, kind: int) -> Array:
        """Return the distinct reviews that have one of these findings of this kind."""
        return np.unique(self.findings.review[self.of_kind(findings, kind)])

    def _add(self, person: Sequence[Record]) -> None:
        self.counts.total += 1
        errors = [record.error for record in person if record.error]
        self.failures += errors[: _MAX_FAILURES - len(self.failures)]
        answered = [record for record in person if record.answered and not record.error]
        usable = [record for record in answered if record.readable]
        if not answered:
            self.counts.failed += bool(errors)
            self.counts.blank += not errors
        elif not usable:
            self.counts.unreadable += 1
            self.languages[answered[0].language or "unknown"] += 1
        elif self._is_copy(usable, person[0].fields):
            self.counts.copies += 1
        else:
            for record in usable:
                self._add_text(record)
            self.not_english += any(record.language not in (None, "en") for record in usable)
            self._rows.append(person[0].row)
            for column, cells in self._cells.items():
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
        self.counts.duplicates += same_text in self._seen
        self._seen.update((same_text, same_row))
        return False

    def _add_text(self, record: Record) -> None:
        for finding, said in zip(record.findings, phrases_of(record.findings), strict=True):
            kind = _KINDS[finding.sentiment] | REQUEST * finding.request
            if not kind:
                continue
            phrase = self._phrases.setdefault(said, len(self._phrases))
            topic = finding.topic and self._topics.setdefault(finding.topic, len(self._topics))
            self._found.extend((len(self), len(self.texts), phrase, finding.start, finding.end))
            self._found.extend((kind, round(100 * finding.confidence)))
            self._found.append(topic if isinstance(topic, int) else -1)
        self.texts.append(Text(len(self), record.text_column, record.text))
