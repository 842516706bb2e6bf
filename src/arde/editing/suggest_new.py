"""Suggestions to make a problem of complaints that were too few or varied to be found as one."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from arde.codebook.book import Codebook
from arde.codebook.clustering import mean_cosine, tight_clusters
from arde.codebook.config import DEFAULT
from arde.codebook.entries import Problem
from arde.codebook.segments import REQUEST
from arde.editing.naming import examples_of, name_of, names_in
from arde.editing.suggest_quotes import pin
from arde.editing.suggestion import Suggestion, key_of
from arde.editing.survey import UNPLACED, Survey

_ALIKE = 0.5  # the least mean cosine between a group's halves
_LEAST, _MOST_CLUSTERED = 3, 1000
_GAIN = 0.2


def new_problems(survey: Survey) -> Iterator[Suggestion]:
    read = survey.read
    clear = read.states_fault >= DEFAULT.states_fault
    free = np.flatnonzero((survey.owners == UNPLACED) & ~survey.pinned & clear)
    rows = survey.unasked(free, "unplaced")
    rows = rows[np.argsort(survey.marks[rows], kind="stable")[:_MOST_CLUSTERED]]
    for cluster in tight_clusters(read.fault[rows], _ALIKE):
        if len(own := rows[cluster]) < _LEAST:
            continue
        vectors = read.fault[own]
        shown = survey.distinct(own[np.argsort(-vectors @ vectors.sum(axis=0), kind="stable")])
        if len(shown) >= _LEAST:
            yield Suggestion(
                key=key_of("unplaced", [], survey.marks[shown]),
                kind="unplaced",
                problems=(),
                findings=tuple(survey.findings[shown].tolist()),
                worth=_GAIN * mean_cosine(vectors) * float(survey.weights[own].sum()),
                edit=partial(_add, survey),
            )


def _add(survey: Survey, book: Codebook, findings: Sequence[int]) -> None:
    """Add a problem in a round of its own, so that it takes nothing from any other."""
    study, feedback = survey.study, survey.study.feedback
    segments = feedback.findings.segment[list(findings)]
    name = name_of(feedback.corpus, segments, survey.embeddings, names_in(book))
    themes = [study.codes[index].theme for index in segments]
    id = book.free_id(name)
    book.problems[id] = Problem(
        name=name,
        theme=max(themes, key=themes.count),
        request=bool(np.all(feedback.findings.kind[list(findings)] & REQUEST)),
        round=max((problem.round for problem in book.problems.values()), default=0) + 1,
        examples=examples_of(feedback.corpus, segments, survey.embeddings),
    )
    pin(feedback, id, book, findings)
