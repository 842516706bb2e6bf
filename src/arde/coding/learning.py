"""Teaching the local encoder the model's answers, for the reviews that the model does not read."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arde.codebook.assign import Prototypes, assign, problem_scores
from arde.codebook.book import Codebook
from arde.codebook.config import DEFAULT
from arde.codebook.decisions import Decisions
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import unit
from arde.codebook.segments import PRAISE, Segment, example_text
from arde.insights.feedback import Feedback

_EXAMPLES = 24  # of one problem
_FOLDS = 5
_THRESHOLDS = np.arange(95, 29, -1) / 100  # of two that do equally well, the stricter wins
_LEAST_POOLED, _LEAST_OWN = 10, 30  # answers, to choose a threshold for all problems or for one
_LEAST_HELD = 5  # answers, to state an agreement


class Lesson(NamedTuple):
    """One review that the model has coded."""

    clauses: dict[str, str]  # by problem, after merging
    segments: list[Segment]  # its complaints and requests, as the local model found them


def lessons_of(book: Codebook, feedback: Feedback) -> list[Lesson]:
    """`feedback` is masked, and was read with no decisions."""
    found, segments = feedback.findings, defaultdict(set)
    for text, index in zip(found.text.tolist(), found.segment.tolist(), strict=True):
        if (segment := feedback.corpus.segments[index]).kind > PRAISE:
            segments[feedback.keys[text]].add(segment)
    texts = {key: own.text for key, own in zip(feedback.keys, feedback.texts, strict=True)}
    return [
        Lesson(
            {
                book.root(id): example_text(texts[key][start:end])
                for id, (start, end) in reading.problems.items()
            },
            sorted(segments[key]),
        )
        for key, reading in sorted(Decisions.of(book).readings.items())
        if key in texts and not reading.failed
    ]


def teach(
    book: Codebook, ids: Collection[str], lessons: Sequence[Lesson], embeddings: Embeddings
) -> None:
    """Give these problems the model's clauses, and the threshold that best repeats its answers."""
    trials = _trials(book, lessons, embeddings)
    wanted = {id: sum(id in lesson.clauses for lesson in lessons) for id in book.problems}
    pooled = None
    if sum(wanted.values()) >= _LEAST_POOLED:
        pooled = _threshold([t for own in trials.values() for t in own], sum(wanted.values()))
    for id in ids:
        problem, learnt = book.problems[id], _examples(id, lessons)
        if learnt and len(learnt) >= len(problem.learnt):
            problem.learnt = learnt
            has_many = wanted[id] >= _LEAST_OWN
            problem.threshold = _threshold(trials[id], wanted[id]) if has_many else pooled


def agreement(
    book: Codebook, ids: Collection[str], lessons: Sequence[Lesson], embeddings: Embeddings
) -> float | None:
    """Return the encoder's F1 over (review, problem) on a fifth that it is not taught."""
    held, pupil = lessons[::_FOLDS], Codebook.open(book)
    for problem in pupil.problems.values():
        problem.learnt = []  # an earlier run may have taught it these very reviews
    teach(pupil, ids, _without_fold(lessons, 0), embeddings)
    theirs = {(n, id) for n, lesson in enumerate(held) for id in lesson.clauses}
    if len(theirs) < _LEAST_HELD:
        return None
    owners = [n for n, lesson in enumerate(held) for _ in lesson.segments]
    segments = [segment for lesson in held for segment in lesson.segments]
    codes = assign(Prototypes.of(pupil, embeddings), segments, embeddings)
    ours = {(n, code.problem) for n, code in zip(owners, codes, strict=True) if code.problem}
    return round(2 * len(ours & theirs) / (len(ours) + len(theirs)), 2)


def _without_fold(lessons: Sequence[Lesson], fold: int) -> list[Lesson]:
    return [lesson for n, lesson in enumerate(lessons) if n % _FOLDS != fold]


def _examples(id: str, lessons: Sequence[Lesson]) -> list[str]:
    return list(dict.fromkeys(filter(None, (own.clauses.get(id) for own in lessons))))[:_EXAMPLES]


def _trials(
    book: Codebook, lessons: Sequence[Lesson], embeddings: Embeddings
) -> Mapping[str, list[tuple[float, bool]]]:
    """Return by problem each review's best score, and whether the model gave it that problem.

    A review is scored against centres that none of its own clauses went into.
    """
    ids, trials = list(book.problems), defaultdict(list)
    for fold in range(_FOLDS if ids else 0):
        others = _without_fold(lessons, fold)
        texts = (
            [*p.examples, *filter(None, [p.definition]), *_examples(id, others)]
            for id, p in book.problems.items()
        )
        centres = np.array([unit(embeddings.faults_of(own).sum(axis=0)) for own in texts])
        for lesson in lessons[fold::_FOLDS]:
            read = embeddings.of([segment.phrase for segment in lesson.segments])
            scores = problem_scores(read, centres, DEFAULT)
            ranked = sorted(zip(scores.max(axis=1), scores.argmax(axis=1), strict=True))
            for id, score in {book.root(ids[index]): score for score, index in ranked}.items():
                trials[id].append((float(score), id in lesson.clauses))
    return trials


def _threshold(trials: Sequence[tuple[float, bool]], wanted: int) -> float:
    scores, right = np.array(trials).reshape(-1, 2).T
    taken = scores >= _THRESHOLDS[:, None]
    return float(_THRESHOLDS[np.argmax(taken @ right / (taken.sum(axis=1) + wanted))])
