"""Suggestions about a handful of quotes: to put them in a problem, or to take them out."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from arde.codebook.book import Codebook
from arde.core.types import Array
from arde.editing import chances
from arde.editing.closeness import counted
from arde.editing.suggestion import Kind, Suggestion, key_of
from arde.editing.survey import SET_ASIDE, Survey
from arde.insights.feedback import Feedback

_LEAST_CHANCE, _DOUBTFUL = 0.03, 0.3
_LEAVE_GAIN = 0.4  # a wrong member costs less than a missing one, as F1 has it
_USUAL_YES, _USUAL_ANSWERS = 0.3, 10  # a share of quotes, and how many answers it counts for


def joins(survey: Survey) -> Iterator[Suggestion]:
    """Yield for each problem the likeliest complaints that have none, or only a doubtful one."""
    placed = np.flatnonzero(survey.owners >= 0)
    owners = survey.owners[placed]
    loose = 1.0 * (~survey.pinned & (survey.owners != SET_ASIDE))
    settled = chances.staying(survey.closeness[placed, owners]) * survey.soundness[owners]
    loose[placed] *= 1 - settled
    gains = chances.joining(survey.closeness, survey.words, survey.sizes) * loose[:, None]
    for place, subject in enumerate(survey.problems):
        rows = np.flatnonzero(gains[:, place] >= _LEAST_CHANCE)
        rows = rows[~np.isin(survey.reviews[rows], counted(subject, survey.study))]
        trust = _record(survey, subject.id) * survey.soundness[place]
        yield from _moves(survey, "unplaced", subject.id, rows, trust * gains[:, place])


def _record(survey: Survey, id: str) -> float:
    """Return less than 1 for a problem whose offers were mostly refused."""
    asked = len(survey.refused("unplaced", id) or ())
    taken = min(asked, len(survey.study.book.problems[id].pins))
    return (taken / _USUAL_YES + _USUAL_ANSWERS) / (asked + _USUAL_ANSWERS)


def doubts(survey: Survey) -> Iterator[Suggestion]:
    """Yield for each problem its least likely members."""
    authors = survey.study.feedback.findings.review
    for place, subject in enumerate(survey.problems):
        wrong = 1 - chances.staying(survey.closeness[:, place])
        rows = np.flatnonzero((survey.owners == place) & ~survey.pinned & (wrong >= _DOUBTFUL))
        # A review with a second quote in the problem would still be counted.
        reviews, counts = np.unique(authors[subject.findings], return_counts=True)
        rows = rows[np.isin(survey.reviews[rows], reviews[counts == 1])]
        yield from _moves(survey, "doubtful", subject.id, rows, _LEAVE_GAIN * wrong)


def _moves(survey: Survey, kind: Kind, id: str, rows: Array, gains: Array) -> Iterator[Suggestion]:
    gains, rows = gains * survey.weights, survey.unasked(rows, kind, id)
    rows = survey.distinct(rows[np.argsort(-gains[rows], kind="stable")])
    if len(rows):
        yield Suggestion(
            key=key_of(kind, [id], survey.marks[rows]),
            kind=kind,
            problems=(id,),
            findings=tuple(survey.findings[rows].tolist()),
            worth=float(gains[rows].sum()),
            edit=partial(pin, survey.study.feedback, id if kind == "unplaced" else None),
        )


def pin(feedback: Feedback, id: str | None, book: Codebook, findings: Sequence[int]) -> None:
    for finding in findings:
        book.assign(feedback.clause(finding), id)
