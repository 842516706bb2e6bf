"""Running an analyzer over the rows of a run's files."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from arde.analysis.analyzer import Analyzer, Job
from arde.analysis.boilerplate import SentenceCounts, boilerplate
from arde.analysis.leaning import leaning
from arde.core.errors import ArdeError, shorten
from arde.core.limits import MAX_REVIEW_CHARS
from arde.core.record import Cells, LeftOut, Record, make_record
from arde.core.types import Document, Sentiment
from arde.tables.answers import is_answer, is_question
from arde.tables.inputs import Inputs
from arde.tables.names import leaning_of
from arde.tables.table import Row, cell_text
from arde.text.own_words import find_left_out, own_words
from arde.text.requests import Request


class BadRowError(ArdeError):
    """A row that `--on-error skip` would have passed over."""


class Entry(NamedTuple):
    """One row's text in one column, which becomes one record."""

    row: int  # counted over all the files
    where: str
    column: str
    text: str
    fields: Cells
    problem: str | None
    side: Sentiment | None  # what the column asks for
    is_asked: bool  # whether the column is a question
    left_out: list[LeftOut]

    @property
    def own_words(self) -> str:
        return own_words(self.text, self.left_out)


def _problem(row: Row, column: str) -> str | None:
    if row.error:
        return row.error
    if column not in row.values:
        return f"It has no {column!r}. Add it, as null if the review is blank."
    if not isinstance(row.values[column], str | None):
        return f"Its {column!r} is {shorten(row.values[column])}, not a string. Make it text."
    return None


def entries_of(inputs: Inputs) -> Iterator[Entry]:
    """Yield the entries, once all the rows have been read to learn what they repeat."""
    texts = (
        (column, text)
        for table, row in inputs.rows_ahead()
        for column in table.text_columns
        if len(text := cell_text(row.values.get(column))) <= MAX_REVIEW_CHARS
    )
    with closing(SentenceCounts(texts)) as counts:
        yield from _entries(inputs, counts)


def _entries(inputs: Inputs, counts: SentenceCounts) -> Iterator[Entry]:
    current, sides, asked = None, {}, set()
    for number, (table, row) in enumerate(inputs.rows(), 1):
        if table is not current:
            current = table
            sides = {c: leaning_of(table.questions.get(c, c)) for c in table.text_columns}
            asked = {c for c in sides if sides[c] or is_question(table.questions.get(c, c))}
        fields = {name: value for name, value in row.values.items() if name not in sides}
        where = f"{table.name}, row {number} ({row.place})"
        for column, side in sides.items():
            text, problem = cell_text(row.values.get(column)), _problem(row, column)
            is_read = not problem and len(text) <= MAX_REVIEW_CHARS
            parts = find_left_out(text, partial(boilerplate, counts, column)) if is_read else []
            yield Entry(number, where, column, text, fields, problem, side, column in asked, parts)
    if current is None:
        raise ArdeError(f"{inputs.name} has a header but no reviews. Export it again.")


def analyse_entries(
    analyzer: Analyzer, entries: Iterable[Entry], requests: list[Request] | None, *, skip: bool
) -> Iterator[Record]:
    """Yield a record for every entry, in order. With `skip`, a bad one's record holds its error."""
    waiting: deque[Entry] = deque()
    unread: list[ArdeError] = []

    def jobs() -> Iterator[Job]:
        try:
            for entry in entries:
                waiting.append(entry)
                yield ("", None) if entry.problem else (entry.own_words, requests)
                if entry.problem and not skip:
                    return
        except ArdeError as error:  # the rows read before it are answered first
            unread.append(error)

    for result in analyzer.run_jobs(jobs()):
        entry = waiting.popleft()
        answered = is_answer(entry.own_words, asked=entry.is_asked)
        outcome: Document | str
        if entry.problem or isinstance(result, ArdeError):
            outcome = f"{entry.where}: {entry.problem or result}"
            if not skip:
                raise BadRowError(f"{outcome} To record bad rows and go on, add --on-error skip.")
        elif not answered:
            outcome = replace(result, aspects=[], findings=[], language=None, readable=True)
        elif entry.side:
            outcome = leaning(result, entry.side, analyzer if requests is None else None)
        else:
            outcome = result
        run = analyzer.model, analyzer.lambda_
        record = make_record(*run, entry.row, entry.text, entry.fields, outcome, entry.column)
        record.answered, record.left_out = answered, entry.left_out
        yield record
    if unread:
        raise unread[0]
