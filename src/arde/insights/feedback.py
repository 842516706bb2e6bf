"""Records, read once into the compact form that every count is made from. A review is a person."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from arde.codebook.corpus import Corpus
from arde.codebook.decisions import Decisions, text_key
from arde.codebook.entries import OTHER
from arde.codebook.segments import Segment
from arde.core.errors import ArdeError
from arde.core.record import FindingRecord, LeftOut, Record
from arde.core.types import Array
from arde.insights.mix import is_file_column
from arde.insights.people import SENTENCE_WORDS, People, find_people, fingerprint, rows_of
from arde.insights.schema import RowCounts
from arde.insights.segmenting import Segmented, segmented
from arde.insights.settings import Settings
from arde.insights.stored_rating import StoredRating
from arde.tables.scale_choice import RatingTally
from arde.tables.table import SAMPLE_ROWS, cell_text
from arde.text.own_words import own_words

_MAX_FAILURES = 100


class Text(NamedTuple):
    """What one review says in one text column."""

    review: int
    column: str | None
    text: str  # masked, unless the settings keep personal data
    left_out: Sequence[LeftOut] = ()

    @property
    def own_words(self) -> str:
        return own_words(self.text, self.left_out)


class Unread(NamedTuple):
    """A row that is left out for its language."""

    row: int
    language: str
    text: str  # masked as a review is
    cells: dict[str | None, str]  # in the group, date and rating columns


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
    unread: list[Unread]
    not_english: int  # among the reviews that are counted
    failures: list[str]
    rows: Array  # of each review, in the result file
    columns: dict[str, list[str]]
    silent: dict[str, list[str]]  # the same cells, of people with no comment that can be read
    # For the reviews and then the silent, the cells that name a file, in each one's first copy.
    first_files: dict[str, list[str]]
    texts: list[Text]
    findings: Findings
    corpus: Corpus
    has_topics: bool
    people: People
    decisions: Decisions  # of a language model, from the settings' codebook
    keys: list[str]  # of each text, by which a decision finds it
    segmented: Segmented | None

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

    def segments_of(self, record: Record) -> tuple[list[FindingRecord], list[Segment]]:
        """Return the findings and segments of one of the records, as the corpus has them."""
        _, findings, segments = segmented(record, self.people, self.decisions, self.segmented)
        return findings, [_marked(segment, self.has_topics) for segment in segments]

    def shown_group(self, value: str, column: str | None = None) -> str:
        """Return a value of the group column, or of another, as a reader may see it."""
        if self.settings.keep_personal_data:
            return value
        return self.people.masked_cell(value, column or self.settings.by)


def _marked(segment: Segment, has_topics: bool) -> Segment:
    """Where an earlier run gave topics, having none is a decision too."""
    return segment._replace(topic=segment.topic or OTHER) if has_topics else segment


def read_feedback(
    records: Iterable[Record],
    settings: Settings,
    recall: Callable[[People], Segmented] | None = None,
) -> Feedback:
    """Read the records twice: first to learn who is who, and then to count.

    `recall` returns what is already segmented of these people's texts, to which the rest is added.
    """
    records = list(records) if isinstance(records, Iterator) else records
    rows = rows_of(records)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise ArdeError(f"{settings.source} holds no results. Run `arde analyze` again.")
    fields = [person[0].fields for person in sample]
    stored = StoredRating(settings, sample[0][0], fields)
    settings = stored.settings.completed(fields)
    people = find_people(records, settings)
    reader = _Reader(settings, people, recall(people) if recall else None)
    for person in chain(sample, rows):
        stored.check(person[0])
        reader.add(person)
    return reader.finish(sample[0][0])


def sorted_corpus(
    findings: Findings, segments: Sequence[Segment], reviews: int
) -> tuple[Findings, Corpus]:
    """Return the corpus of the segments that the findings point to, and them pointing into it."""
    distinct: list[Segment] = []
    places = np.zeros(len(segments), dtype=np.int32)
    for index in sorted(np.unique(findings.segment).tolist(), key=segments.__getitem__):
        if not distinct or segments[index] != distinct[-1]:
            distinct.append(segments[index])
        places[index] = len(distinct) - 1
    findings = findings._replace(segment=places[findings.segment])
    pairs = np.unique(findings.segment.astype(np.int64) << 32 | findings.review)
    authors = pairs.astype(np.int32)
    starts = np.searchsorted(pairs >> 32, np.arange(len(distinct) + 1)).tolist()
    return findings, Corpus(distinct, [authors[a:b] for a, b in pairwise(starts)], reviews)


class _Reader:
    def __init__(self, settings: Settings, people: People, known: Segmented | None) -> None:
        self._settings = settings
        self._people = people
        self._segmented = known
        self._decisions = Decisions.of(settings.codebook)
        self._keys: list[str] = []
        self._counts = RowCounts()
        self._languages: Counter[str] = Counter()
        self._unread: list[Unread] = []
        self._not_english = 0
        self._failures: list[str] = []
        self._texts: list[Text] = []
        self._rows = array("q")
        asked = [settings.by, settings.date_column, settings.rating_column]
        asked += [*settings.held, *settings.compared]
        self._columns: dict[str, list[str]] = {column: [] for column in asked if column}
        self._silent: dict[str, list[str]] = {column: [] for column in self._columns}
        self._files: dict[str, list[str]] = {c: [] for c in self._columns if is_file_column(c)}
        self._review_places: list[int] = []
        self._silent_places: list[int] = []
        rated = settings.rating_column
        self._tally = RatingTally(rated) if rated and not settings.scale else None
        self._segments: dict[Segment, int] = {}
        self._seen: set[bytes] = set()
        self._found = array("i")

    def add(self, person: Sequence[Record]) -> None:
        counts, place = self._counts, self._counts.total
        counts.total += 1
        for column, cells in self._files.items():
            cells.append(cell_text(person[0].fields.get(column)))
        if place in self._people.copies:
            counts.copies += 1
            return
        for reason in sorted({part.reason.value for record in person for part in record.left_out}):
            counts.partly_left_out[reason] = counts.partly_left_out.get(reason, 0) + 1
        errors = [self._shown(record.error, record) for record in person if record.error]
        self._failures += errors[: _MAX_FAILURES - len(self._failures)]
        answered = [record for record in person if record.answered and not record.error]
        usable = [record for record in answered if record.readable]
        if self._tally and not errors:
            self._tally.add(person[0].fields, (record.text for record in person))
        if not (usable or errors):
            self._silent_places.append(place)
            for column, cells in self._silent.items():
                cells.append(cell_text(person[0].fields.get(column)))
        if not answered:
            counts.failed += bool(errors)
            counts.blank += not errors
        elif not usable:
            counts.unreadable += 1
            self._add_unread(answered)
        else:
            self._note_repeated_text(usable)
            for record in usable:
                self._add_text(record)
            self._not_english += any(record.language not in (None, "en") for record in usable)
            self._rows.append(person[0].row)
            self._review_places.append(place)
            for column, cells in self._columns.items():
                cells.append(cell_text(person[0].fields.get(column)))

    def _note_repeated_text(self, records: Sequence[Record]) -> None:
        words = " ".join(record.text for record in records).casefold().split()
        if len(words) >= SENTENCE_WORDS:
            text = fingerprint(words)
            self._counts.duplicates += text in self._seen
            self._seen.add(text)

    def _shown(self, text: str, record: Record) -> str:
        """Return a record's text, or its error, as a reader may see it."""
        return text if self._settings.keep_personal_data else self._people.masked(text, record)

    def _add_unread(self, records: Sequence[Record]) -> None:
        first, text = records[0], "\n".join(self._shown(r.text, r) for r in records)
        language = first.language or "unknown"
        self._languages[language] += 1
        row = Unread(first.row, language, text, {})
        row.cells.update((name, cell_text(first.fields.get(name))) for name in self._columns)
        self._unread.append(row)

    def _add_text(self, record: Record) -> None:
        review, text = len(self._rows), len(self._texts)
        # The encoder always reads masked text, so that showing personal data changes no figure.
        masked, findings, own = segmented(record, self._people, self._decisions, self._segmented)
        for finding, segment in zip(findings, own, strict=True):
            index = self._segments.setdefault(segment, len(self._segments))
            self._found.extend((review, text, index, finding.start, finding.end))
            self._found.extend((segment.kind, round(100 * finding.confidence)))
        shown = record.text if self._settings.keep_personal_data else masked
        self._texts.append(Text(review, record.text_column, shown, record.left_out or ()))
        self._keys.append(text_key(masked))

    def finish(self, first: Record) -> Feedback:
        table = np.array(self._found, dtype=np.int32).reshape(-1, len(Findings._fields))
        has_topics = any(segment.topic for segment in self._segments)
        segments = [_marked(segment, has_topics) for segment in self._segments]
        findings, corpus = sorted_corpus(Findings(*table.T), segments, len(self._rows))
        places = [self._people.firsts.get(p, p) for p in self._review_places + self._silent_places]
        return Feedback(
            settings=self._settings.scaled(self._tally) if self._tally else self._settings,
            model=first.model,
            lambda_=first.lambda_,
            counts=self._counts,
            languages=self._languages,
            unread=self._unread,
            not_english=self._not_english,
            failures=self._failures,
            rows=np.array(self._rows, dtype=np.int64),
            columns=self._columns,
            silent=self._silent,
            first_files={name: [cells[p] for p in places] for name, cells in self._files.items()},
            texts=self._texts,
            findings=findings,
            corpus=corpus,
            has_topics=has_topics,
            people=self._people,
            decisions=self._decisions,
            keys=self._keys,
            segmented=self._segmented,
        )
