"""Suggestions about whole problems: to merge a pair, or to drop one."""

from collections.abc import Iterator

import numpy as np

from arde.editing import chances
from arde.editing.suggestion import HANDFUL, Suggestion, key_of
from arde.editing.survey import Survey

_LEAST_SAME, _LEAST_DOUBT = 0.05, 0.3
_MERGE_GAIN, _DROP_GAIN = 0.7, 0.15  # for each review of the smaller problem, or the dropped one


def merges(survey: Survey) -> Iterator[Suggestion]:
    if not survey.problems:
        return
    fault = np.array([centre.fault for centre in survey.centres])
    same = np.triu(chances.same_problem(fault @ fault.T, survey.sizes), 1)
    for first, second in np.argwhere(same >= _LEAST_SAME):
        if survey.refused("merge", survey.problems[first].id, survey.problems[second].id) is None:
            worth = float(same[first, second] * _MERGE_GAIN * survey.sizes[second])
            yield _merge(survey, first, second, worth)


def _merge(survey: Survey, first: int, second: int, worth: float) -> Suggestion:
    pair = survey.problems[first], survey.problems[second]
    ids = tuple(problem.id for problem in pair)
    return Suggestion(
        key=key_of("merge", ids),
        kind="merge",
        problems=ids,
        findings=(*pair[0].quotes, *pair[1].quotes),
        worth=worth,
        edit=lambda book, _: book.merge(ids),
    )


def drops(survey: Survey) -> Iterator[Suggestion]:
    for place, subject in enumerate(survey.problems):
        rows, entry = np.flatnonzero(survey.owners == place), survey.study.book.problems[subject.id]
        # Whoever described, filled or checked a problem has said that it is one.
        kept = entry.definition or entry.pins or entry.checked
        if kept or len(rows) < 2 or survey.refused("drop", subject.id) is not None:
            continue
        if (doubt := 1 - survey.soundness[place]) >= _LEAST_DOUBT:
            yield _drop(survey, place, float(doubt * _DROP_GAIN * survey.sizes[place]))


def _drop(survey: Survey, place: int, worth: float) -> Suggestion:
    """Its quotes run from the most typical to the least."""
    id, rows = survey.problems[place].id, np.flatnonzero(survey.owners == place)
    rows = rows[np.argsort(-survey.closeness[rows, place], kind="stable")]
    rows = survey.distinct(rows[np.linspace(0, len(rows) - 1, HANDFUL).round().astype(int)])
    return Suggestion(
        key=key_of("drop", [id]),
        kind="drop",
        problems=(id,),
        findings=tuple(survey.findings[rows].tolist()),
        worth=worth,
        edit=lambda book, _: book.ignore(id),
    )
