"""How close a file's complaints and requests are to its problems."""

from dataclasses import dataclass

import numpy as np

from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Vectors, unit
from arde.codebook.segments import PRAISE
from arde.core.types import Array
from arde.insights.study import Study
from arde.insights.subjects import Subject

_MOST_MEMBERS = 200  # enough for a centre
_TOPIC_WEIGHT = 0.3
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly between 0 and 1


def counted(subject: Subject, study: Study) -> Array:
    """Return the reviews that are a problem's or a request's count."""
    return subject.askers if study.book.problems[subject.id].request else subject.complainers


def faulting(study: Study) -> Array:
    """Return the findings that complain or ask."""
    return np.flatnonzero(study.feedback.findings.kind > PRAISE)


def segments_in(study: Study, findings: Array, most: int) -> Array:
    """Return a sample that favours repeated ones. No text is read, as each edit waits for it."""
    segments = np.unique(study.feedback.findings.segment[findings])
    draws = (segments + 1) * _GOLDEN % 1 / study.feedback.corpus.weights[segments]
    return np.sort(segments[np.argsort(draws, kind="stable")[:most]])


@dataclass(frozen=True)
class Centre:
    """The mean of a problem's members, which follows the analyst's corrections."""

    fault: Array
    topic: Array

    @staticmethod
    def of(study: Study, embeddings: Embeddings, subject: Subject) -> "Centre":
        corpus = study.feedback.corpus
        read = embeddings.of(corpus.phrases(segments_in(study, subject.findings, _MOST_MEMBERS)))
        if not len(read.fault):
            read = embeddings.of_texts(study.book.problems[subject.id].prototype)
        return Centre(unit(read.fault.sum(axis=0)), unit(read.topic.sum(axis=0)))


def closeness(read: Vectors, centres: list[Centre]) -> Array:
    """Return a row for each phrase and a column for each centre, on the scale of a cosine."""
    fault = read.fault @ np.array([centre.fault for centre in centres]).T
    topic = read.topic @ np.array([centre.topic for centre in centres]).T
    return np.asarray((1 - _TOPIC_WEIGHT) * fault + _TOPIC_WEIGHT * topic)
