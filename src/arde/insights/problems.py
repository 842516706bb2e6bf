"""Sorting complaints into problems that someone can fix, and requests likewise."""

from collections.abc import Mapping, Sequence

import numpy as np

from arde.core.types import Array
from arde.insights.clustering import representatives, tight_clusters
from arde.insights.feedback import Feedback
from arde.insights.meanings import Meanings
from arde.insights.naming import problem_name
from arde.topics.by_examples import BELONGS
from arde.topics.lens import Lens

EXAMPLES = 8
_LEAST_SHARE = 0.001  # of reviews, for a new problem
_MAX_CLUSTERED = 5000  # the time and memory of clustering grow with its square
_NAMED_FROM = 200
_DOUBTFUL = 0.3  # the share of findings, least confident first, that never give the name
_NONE = -1


class Sorter:
    """A problem is its examples: the findings near their centre belong to it."""

    def __init__(
        self, feedback: Feedback, meanings: Meanings, lens: Lens, known: Mapping[str, list[str]]
    ):
        self._feedback, self._meanings, self._lens = feedback, meanings, lens
        self.examples = dict(known)
        self.least = max(2, round(_LEAST_SHARE * len(feedback)))

    def sort(
        self, findings: Array, known: Sequence[str], least: int, most: int
    ) -> dict[str, Array]:
        """Return the findings of each known problem, then of new ones with `least` reviews."""
        chosen = self._nearest(findings, [self.examples[name] for name in known])
        sorted_ = {name: findings[chosen == index] for index, name in enumerate(known)}
        left = findings[chosen == _NONE]
        candidates = self._candidates(left, most) if most else []
        while True:
            chosen = self._nearest(left, candidates)
            members = [left[chosen == index] for index in range(len(candidates))]
            large = [self._reviews(own) >= least for own in members]
            if all(large):
                break
            candidates = [texts for texts, keep in zip(candidates, large, strict=True) if keep]
        for examples, own in zip(candidates, members, strict=True):
            name = self._name(own, self._lens.centre(examples))
            self.examples[name], sorted_[name] = examples, own
        return sorted_

    def _reviews(self, findings: Array) -> int:
        return len(np.unique(self._feedback.findings.review[findings]))

    def _candidates(self, findings: Array, most: int) -> list[list[str]]:
        """Return the examples of the clusters that the most reviews share."""
        phrase_of = self._feedback.findings.phrase[findings]
        phrases = self._meanings.sampled(phrase_of)[:_MAX_CLUSTERED]
        vectors = self._lens(self._meanings.vectors(phrases))
        clusters = tight_clusters(vectors)
        sizes = [self._reviews(findings[np.isin(phrase_of, phrases[own])]) for own in clusters]
        candidates = []
        for index in np.argsort(np.negative(sizes), kind="stable")[:most]:
            own = clusters[index]
            typical = own[representatives(vectors[own], vectors[own].mean(axis=0), EXAMPLES)]
            texts = (
                " ".join(phrase.text.split()) for phrase in self._meanings.at(phrases[typical])
            )
            candidates.append([text for text in dict.fromkeys(texts) if text])
        return [texts for texts in candidates if texts]

    def _nearest(self, findings: Array, problems: Sequence[Sequence[str]]) -> Array:
        phrases = self._feedback.findings.phrase[findings]
        chosen = np.full(len(self._meanings.phrases), _NONE)
        if problems:
            centres = np.array([self._lens.centre(examples) for examples in problems])
            for part, vectors in self._meanings.chunks(np.unique(phrases)):
                likeness = self._lens(vectors) @ centres.T
                near = likeness.max(axis=1) >= BELONGS
                chosen[part[near]] = likeness.argmax(axis=1)[near]
        return np.asarray(chosen[phrases])

    def _name(self, findings: Array, centre: Array) -> str:
        confidence = self._feedback.findings.confidence[findings]
        findings = findings[confidence >= np.quantile(confidence, _DOUBTFUL)]
        phrases = np.unique(self._feedback.findings.phrase[findings])[: 10 * _NAMED_FROM]
        typical = np.argsort(-(self._lens(self._meanings.vectors(phrases)) @ centre), kind="stable")
        return problem_name(
            self._meanings.at(phrases[typical[:_NAMED_FROM]]), self._lens, centre, self.examples
        )
