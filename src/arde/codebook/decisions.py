"""A language model's decisions, as a codebook stores them, and as they apply to a text's findings.

Each review that it read has a line: a key of the masked text, how many of the listed problems it
could choose from, a "!" if its answer failed, and `START-END:PLACE` for each problem that it found.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from arde.codebook.book import Codebook
from arde.codebook.corpus import Corpus
from arde.codebook.segments import PRAISE, Segment, segments_of
from arde.core.errors import ArdeError, shorten
from arde.core.files import digest
from arde.core.record import FindingRecord, Record
from arde.core.types import Sentiment, Span

_LINE = re.compile(r"([0-9a-f]{16}) (\d+)(!?)((?: \d+-\d+:\d+)*)")
_ADDED = 1.0  # the confidence of a finding that only the language model made


class Reading(NamedTuple):
    problems: dict[str, Span]  # by id, the clause that shows each
    failed: bool
    offered: int = 0


def text_key(masked: str) -> str:
    return hashlib.blake2b(masked.encode(errors="replace"), digest_size=8).hexdigest()


def file_key(keys: Iterable[str]) -> str:
    return digest(sorted(set(keys)))[:16]


def record_readings(book: Codebook, model: str, readings: Mapping[str, Reading]) -> None:
    """Add the decisions of a model that was shown all the codebook's problems."""
    coding = book.coding
    coding.models = list(dict.fromkeys([*coding.models, model]))
    coding.problems = [*coding.problems, *(id for id in book.problems if id not in coding.problems)]
    places, lines = {id: place for place, id in enumerate(coding.problems)}, []
    for key, reading in sorted(readings.items()):
        found = "".join(f" {a}-{b}:{places[id]}" for id, (a, b) in reading.problems.items())
        lines.append(f"{key} {len(coding.problems)}{'!' * reading.failed}{found}\n")
    coding.decisions = f"{coding.decisions.strip()}\n{''.join(lines)}".lstrip()


def without_decisions(book: Codebook, problems: Mapping[str, Set[str]]) -> Codebook:
    """Return a codebook in which the reviews with these keys were not given these problems."""
    if not problems:
        return book
    book, lines = Codebook.open(book), []
    places = {id: str(place) for place, id in enumerate(book.coding.problems)}
    for line in book.coding.decisions.splitlines():
        key, offered, *found = line.split()
        dropped = {places[id] for id in problems.get(key, ())}
        kept = (item for item in found if item.partition(":")[2] not in dropped)
        lines.append(" ".join([key, offered, *kept]) + "\n")
    book.coding.decisions = "".join(lines)
    return book


@dataclass(frozen=True)
class Decisions:
    readings: dict[str, Reading]  # by key. A problem that has left the codebook is left out.
    requests: frozenset[str]

    @staticmethod
    def of(book: Codebook | None, where: str = "The codebook") -> "Decisions":
        book = book or Codebook()
        listed = {n: id for n, id in enumerate(book.coding.problems) if id in book.problems}
        readings = {}
        for line in filter(None, map(str.strip, book.coding.decisions.splitlines())):
            if not (parts := _LINE.fullmatch(line)):
                raise ArdeError(
                    f"{where}, [coding]: {shorten(line)} is not a decision as arde writes them. "
                    "Remove that line. To correct a review, pin its clause."
                )
            found = (map(int, re.split("[-:]", item)) for item in parts[4].split())
            problems = {listed[n]: (start, end) for start, end, n in found if n in listed}
            readings[parts[1]] = Reading(problems, bool(parts[3]), int(parts[2]))
        return Decisions(readings, frozenset(id for id, p in book.problems.items() if p.request))

    def without(self, problems: Mapping[str, Set[str]]) -> "Decisions":
        """Return the decisions of the codebook that `without_decisions` gives."""
        readings = dict(self.readings)
        for key, ids in problems.items():
            kept = {id: span for id, span in readings[key].problems.items() if id not in ids}
            readings[key] = readings[key]._replace(problems=kept)
        return replace(self, readings=readings)

    def applied(self, record: Record, masked: str) -> tuple[list[FindingRecord], list[Segment]]:
        """Return a record's findings, with any that only the model made, and their segments."""
        reading = self.readings.get(text_key(masked)) if self.readings else None
        if reading is None:
            return record.findings, segments_of(record.findings, masked) if record.findings else []
        findings, decided = list(record.findings), dict[int, str]()
        for id, (start, end) in reading.problems.items():
            asks = id in self.requests
            place = _finding_at(findings, (start, end), asks, decided)
            decided[len(findings) if place is None else place] = id
            if place is None:
                findings.append(
                    FindingRecord(
                        text=record.text[start:end],
                        start=start,
                        end=end,
                        sentiment=Sentiment.NEUTRAL if asks else Sentiment.NEGATIVE,
                        confidence=_ADDED,
                        request=asks,
                    )
                )
        # The added ones are read apart from the others, so that they part no list of aspects.
        own, added = (
            iter(segments_of([f for f in findings if _is_added(f) == which], masked))
            for which in (False, True)
        )
        segments = [next(added if _is_added(found) else own) for found in findings]
        return findings, [
            segment._replace(offered=reading.offered, decided=decided.get(place, ""))
            for place, segment in enumerate(segments)
        ]


def _is_added(finding: FindingRecord) -> bool:
    return finding.confidence == _ADDED and not finding.aspect


def _finding_at(
    findings: Sequence[FindingRecord], clause: Span, asks: bool, taken: Mapping[int, str]
) -> int | None:
    """Return the place of a free finding of the same kind that holds most of the clause."""
    start, end = clause
    fitting = [
        # In results that were written with these decisions, the added ones are again chosen last.
        (_is_added(found), -shared, place)
        for place, found in enumerate(findings)
        if place not in taken
        and (found.request if asks else found.sentiment is Sentiment.NEGATIVE)
        and 2 * (shared := min(end, found.end) - max(start, found.start)) >= end - start
    ]
    return min(fitting)[2] if fitting else None


def for_proposing(corpus: Corpus, book: Codebook, keys: Iterable[str]) -> Corpus:
    """Return a corpus whose complaints form no new problem where a model has had its say.

    That is in a review that it read, and anywhere in a file that it wrote the problems for.
    Those complaints stand as praise, which still helps to form a theme.
    """
    if not book.coding.models:
        return corpus
    whole = file_key(keys) in book.coding.files
    segments = [
        s._replace(kind=PRAISE) if s.kind and (whole or s.offered >= 0) else s
        for s in corpus.segments
    ]
    return replace(corpus, segments=segments)
