"""What every kind of suggestion looks at: the problems, and a sample of the complaints."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Vectors
from arde.core.types import Array
from arde.editing import chances
from arde.editing.closeness import Centre, closeness, counted, faulting, segments_in
from arde.editing.suggestion import HANDFUL, Kind, Refusals, text_mark
from arde.insights.study import Study
from arde.insights.subjects import Subject

UNPLACED, SET_ASIDE = -1, -2  # in place of a problem's index
_MOST_SEGMENTS = 3000


@dataclass(frozen=True, kw_only=True)
class Survey:
    """The arrays have a row for each sampled segment."""

    study: Study
    embeddings: Embeddings
    refusals: Refusals
    problems: list[Subject]  # and requests, the largest first
    sizes: Array  # of each problem, in reviews
    centres: list[Centre]
    segments: Array
    findings: Array  # one to show
    marks: Array
    read: Vectors
    owners: Array  # a problem's index
    pinned: Array
    closeness: Array  # with a column for each problem

    @cached_property
    def weights(self) -> Array:
        """Return each segment's number of reviews."""
        return np.asarray(self.study.feedback.corpus.weights[self.segments])

    @cached_property
    def soundness(self) -> Array:
        """Return the chance that each problem is one fault, and no verdict or mixture."""
        placed, count = self.owners >= 0, len(self.problems)
        stated = np.bincount(self.owners[placed], self.read.states_fault[placed], count)
        members = np.bincount(self.owners[placed], minlength=count)
        return chances.one_fault(stated / np.maximum(members, 1), self.sizes)

    @cached_property
    def words(self) -> Array:
        """Return how much each segment's review shares the words of each problem's reviews."""
        if not self.closeness.size:
            return self.closeness
        feedback = self.study.feedback
        texts, places = np.unique(feedback.findings.text[self.findings], return_inverse=True)
        groups = [np.unique(places[self.owners == place]) for place in range(len(self.problems))]
        shared = chances.shared_words([feedback.texts[index].text for index in texts], groups)
        return np.asarray(shared[places])

    @cached_property
    def reviews(self) -> Array:
        return np.asarray(self.study.feedback.findings.review[self.findings])

    def refused(self, kind: Kind, *ids: str) -> set[str] | None:
        """Return the marks of the quotes that were refused, or None if nothing was."""
        return self.refusals.get((kind, frozenset(ids)))

    def unasked(self, rows: Array, kind: Kind, *ids: str) -> Array:
        marks = self.refused(kind, *ids)
        return rows[~np.isin(self.marks[rows], list(marks))] if marks else rows

    def distinct(self, rows: Array) -> Array:
        """Return the first handful that differ in review and in clause."""
        chosen: list[int] = []
        seen: set[int | str] = set()
        for row in rows:
            own = {self.reviews[row], self.marks[row]}
            if seen.isdisjoint(own):
                seen |= own
                chosen.append(row)
            if len(chosen) == HANDFUL:
                break
        return np.array(chosen, dtype=int)


def survey_of(study: Study, embeddings: Embeddings, refusals: Refusals) -> Survey:
    feedback = study.feedback
    problems = [s for s in (*study.problems, *study.requests) if len(s.findings)]
    problems.sort(key=lambda s: (-len(counted(s, study)), s.id))
    findings = faulting(study)
    every, first = np.unique(feedback.findings.segment[findings], return_index=True)
    segments = segments_in(study, findings, _MOST_SEGMENTS)
    phrases, codes = feedback.corpus.phrases(segments), [study.codes[i] for i in segments]
    places = {subject.id: place for place, subject in enumerate(problems)}
    owners = [
        SET_ASIDE if code.ignored else places.get(code.problem or "", UNPLACED) for code in codes
    ]
    read, centres = embeddings.of(phrases), [Centre.of(study, embeddings, s) for s in problems]
    return Survey(
        study=study,
        embeddings=embeddings,
        refusals=refusals,
        problems=problems,
        sizes=np.array([len(counted(subject, study)) for subject in problems]),
        centres=centres,
        segments=segments,
        findings=findings[first[np.searchsorted(every, segments)]],
        marks=np.array([text_mark(phrase.text) for phrase in phrases]),
        read=read,
        owners=np.array(owners, dtype=int),
        pinned=np.array([code.pinned for code in codes], dtype=bool),
        closeness=closeness(read, centres) if centres else np.zeros((len(segments), 0)),
    )
