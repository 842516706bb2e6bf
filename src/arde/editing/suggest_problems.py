"""Suggestions about whole problems: to merge a pair, or to drop one."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from arde.codebook.book import Codebook
from arde.codebook.clustering import mean_cosine
from arde.editing.suggestion import HANDFUL, Suggestion, key_of
from arde.editing.survey import Survey, chance

_SAME, _SAME_WIDTH = 0.68, 0.07
_LEAST_CHANCE = 0.1
_ONE_FAULT, _ONE_FAULT_WIDTH = 0.4, 0.08


def merges(survey: Survey) -> Iterator[Suggestion]:
    if not survey.problems:
        return
    fault = np.array([centre.fault for centre in survey.centres])
    topic = np.array([centre.topic for centre in survey.centres])
    chances = np.triu(chance((fault @ fault.T + topic @ topic.T) / 2, _SAME, _SAME_WIDTH), 1)
    for first, second in np.argwhere(chances >= _LEAST_CHANCE):
        pair = survey.problems[first], survey.problems[second]
        ids = tuple(problem.id for problem in pair)
        if survey.refused("merge", *ids) is None:
            yield Suggestion(
                key=key_of("merge", ids),
                kind="merge",
                problems=ids,
                findings=(*pair[0].quotes, *pair[1].quotes),
                worth=float(chances[first, second] * survey.sizes[second]),
                apply=partial(Codebook.merge, ids=ids),
            )


def drops(survey: Survey) -> Iterator[Suggestion]:
    for place, subject in enumerate(survey.problems):
        rows, entry = np.flatnonzero(survey.owners == place), survey.study.book.problems[subject.id]
        # Whoever described, filled or checked a problem has said that it is one.
        kept = entry.definition or entry.pins or entry.checked
        if kept or len(rows) < 2 or survey.refused("drop", subject.id) is not None:
            continue
        clarity = mean_cosine(survey.read.fault[rows]) * survey.read.states_fault[rows].mean()
        doubt = 1 - float(chance(clarity, _ONE_FAULT, _ONE_FAULT_WIDTH))
        if doubt >= _LEAST_CHANCE:
            rows = survey.distinct(rows[np.argsort(-survey.scores[rows, place])], 10 * HANDFUL)
            spread = np.unique(np.linspace(0, len(rows) - 1, HANDFUL).round().astype(int))
            yield Suggestion(
                key=key_of("drop", [subject.id]),
                kind="drop",
                problems=(subject.id,),
                findings=tuple(survey.findings[rows[spread]].tolist()),
                worth=doubt * float(survey.sizes[place]) / 4,
                apply=partial(Codebook.ignore, id=subject.id),
            )
