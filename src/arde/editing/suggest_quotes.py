"""Suggestions about a handful of quotes: to put them in a problem, or to take them out."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from arde.codebook.book import Codebook
from arde.editing.closeness import counted
from arde.editing.suggestion import HANDFUL, Suggestion, key_of
from arde.editing.survey import UNPLACED, Survey, chance

_JOINS, _JOINS_WIDTH = 0.55, 0.08
_LEAST_CHANCE = 0.2


def joins(survey: Survey) -> Iterator[Suggestion]:
    free = np.flatnonzero((survey.owners == UNPLACED) & ~survey.pinned)
    for place, subject in enumerate(survey.problems):
        rows = free[survey.scores[free].argmax(axis=1) == place]
        rows = rows[~np.isin(survey.reviews[rows], counted(subject, survey.study))]
        rows = survey.unasked(rows, "unplaced", subject.id)
        chances = chance(survey.scores[:, place], _JOINS, _JOINS_WIDTH)
        rows = rows[chances[rows] >= _LEAST_CHANCE]
        rows = survey.distinct(rows[np.argsort(-chances[rows], kind="stable")], HANDFUL)
        if len(rows):
            yield Suggestion(
                key=key_of("unplaced", [subject.id], survey.marks[rows]),
                kind="unplaced",
                problems=(subject.id,),
                findings=tuple(survey.findings[rows].tolist()),
                worth=float(chances[rows].sum()),
                apply=partial(_pin, clauses=_clauses(survey, rows), id=subject.id),
            )


def _clauses(survey, rows) -> list[str]:
    return [survey.study.feedback.clause(finding) for finding in survey.findings[rows]]


def _pin(book: Codebook, clauses: Sequence[str], id: str | None) -> None:
    for clause in clauses:
        book.assign(clause, id)
