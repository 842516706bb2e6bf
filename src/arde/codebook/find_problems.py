"""Finding problems among complaints and requests, each with examples and a name that is true."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arde.codebook.assign import CHUNK, problem_scores
from arde.codebook.clustering import mean_cosine, members_of, representatives, tight_clusters
from arde.codebook.config import Config
from arde.codebook.corpus import Corpus
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Judgement, Vectors, unit
from arde.codebook.find_themes import distinct_short
from arde.codebook.problem_names import modest_name, true_names
from arde.codebook.segments import REQUEST, example_text
from arde.core.types import Array

_MAX_CLUSTERED = 5000  # the time and memory of clustering grow with its square
_MAX_NAMED = 300
_REQUEST_SHARE = 2 / 3  # of a group's reviews, for it to be listed as a request
_REFINEMENTS = 2


class _Candidate(NamedTuple):
    examples: list[str]
    threshold: float


class Group(NamedTuple):
    examples: list[str]
    threshold: float
    members: Array  # segments
    names: list[str]  # the best first
    request: bool


def least_reviews(reviews: int, request: bool) -> int:
    """Return how many reviews a new problem needs: 2 in a small file, 6 of 2,000, 18 of 20,000."""
    return max(1 if request else 2, math.ceil(reviews**0.5 / 8))


def _centres(clusters: Sequence[Array], read: Vectors) -> Array:
    return unit(np.array([read.states_fault[own] @ read.fault[own] for own in clusters]))


@dataclass(frozen=True)
class ProblemFinder:
    corpus: Corpus
    vocabulary: Set[str]
    embeddings: Embeddings
    config: Config
    _chances: dict[bytes, dict[str, float]] = field(default_factory=dict)  # of names, by members

    def groups(self, pool: Array) -> list[Group]:
        """Return the groups among these segments. Each has the members that `assign` would give.

        A group with no true name says only what it is about, or else is split into tighter ones.
        """
        stated = self.embeddings.judged(self.corpus.phrases(pool), Judgement.STATES_FAULT)
        clear = self.corpus.sample(pool[stated >= self.config.states_fault], _MAX_CLUSTERED)
        candidates = []
        for group in self._named(pool, self._candidates(clear, 0), modest=False):
            # Its name joins its examples, so that it takes what the name is true of.
            own = [] if group.names else self._split(np.intersect1d(group.members, clear))
            candidates += [
                _Candidate(list(dict.fromkeys(g.names[:1] + g.examples)), g.threshold)
                for g in own or [group]
            ]
        while True:
            groups = self._named(pool, candidates, modest=True)
            if all(group.names for group in groups):
                return groups
            candidates = [_Candidate(g.examples, g.threshold) for g in groups if g.names]

    def _split(self, members: Array) -> list[Group]:
        """Return the tighter groups that have true names, unless the whole has a modest one."""
        if modest_name(
            self.corpus.phrases(members),
            self.corpus.weights[members],
            self.embeddings.subjects,
            self.config,
        ):
            return []
        groups = self._named(members, self._candidates(members, self.config.split), modest=False)
        return [group for group in groups if group.names]

    def _candidates(self, indices: Array, strictness: float) -> list[_Candidate]:
        """Return one for each cluster that is large enough, the largest first."""
        config, read = self.config, self.embeddings.of(self.corpus.phrases(indices))
        threshold = round(config.join_problem + strictness, 2)
        clusters = tight_clusters(read.fault, config.same_problem + strictness)
        for _ in range(_REFINEMENTS):
            clusters = [own for own in clusters if self._is_large(indices[own])]
            if not clusters:
                return []
            twins = tight_clusters(_centres(clusters, read), config.same_centre + strictness)
            clusters = [np.concatenate([clusters[index] for index in own]) for own in twins]
            scores = problem_scores(read, _centres(clusters, read), config)
            near = np.flatnonzero(scores.max(axis=1) >= threshold)
            clusters = [near[own] for own in members_of(scores[near].argmax(axis=1))]
        members = filter(self._is_large, (indices[own] for own in clusters))
        examples = map(self._examples, sorted(members, key=self.corpus.people, reverse=True))
        return [_Candidate(own, threshold) for own in examples if own]

    def _examples(self, members: Array) -> list[str]:
        phrases = self.corpus.phrases(members)
        vectors = self.embeddings.of(phrases).fault
        centre = np.average(vectors, axis=0, weights=np.sqrt(self.corpus.weights[members]))
        texts = [example_text(phrase.text) for phrase in phrases]
        usable = distinct_short(texts, self.config.problem_examples)
        chosen = representatives(vectors[usable], centre, self.config.problem_examples)
        return [texts[usable[index]] for index in chosen]

    def _is_request(self, members: Array) -> bool:
        asking = (index for index in members if self.corpus.segments[index].kind & REQUEST)
        return self.corpus.people(asking) > _REQUEST_SHARE * self.corpus.people(members)

    def _is_large(self, members: Array) -> bool:
        least = least_reviews(self.corpus.reviews, self._is_request(members))
        return self.corpus.people(members) >= least

    def _members(self, pool: Array, candidates: Sequence[_Candidate]) -> dict[int, Array]:
        """Return the segments of each candidate, by its place, less those that get too few."""
        if not candidates:
            return {}
        centres = [unit(self.embeddings.faults_of(own.examples).sum(axis=0)) for own in candidates]
        parts = np.split(pool, range(CHUNK, len(pool), CHUNK))
        reads = (self.embeddings.of(self.corpus.phrases(part)) for part in parts)
        scores = np.vstack([problem_scores(read, np.array(centres), self.config) for read in reads])
        scores[scores < [own.threshold for own in candidates]] = -np.inf
        kept = list(range(len(candidates)))
        while kept:
            fits = np.isfinite(scores[:, kept].max(axis=1))
            nearest = np.where(fits, scores[:, kept].argmax(axis=1), -1)
            members = {own: pool[nearest == place] for place, own in enumerate(kept)}
            kept = [own for own in kept if self._is_large(members[own])]
            if len(kept) == len(members):
                return members
        return {}

    def _named(self, pool: Array, candidates: Sequence[_Candidate], modest: bool) -> list[Group]:
        return [
            Group(*candidates[place], own, self.names(own, modest), self._is_request(own))
            for place, own in self._members(pool, candidates).items()
        ]

    def names(self, members: Array, modest: bool) -> list[str]:
        """Return the true names of these segments. With `modest`, settle for less if none is."""
        sample, config = self.corpus.sample(members, _MAX_NAMED), self.config
        phrases, weights = self.corpus.phrases(sample), self.corpus.weights[sample]
        if (key := sample.tobytes()) not in self._chances:  # most groups recur in the next pass
            self._chances[key] = true_names(
                phrases, weights, self.vocabulary, self.embeddings, config
            )
        found = self._chances[key]
        names = [name for name, chance in found.items() if chance >= config.name_chance]
        if names or not modest:
            return names
        if vague := modest_name(phrases, weights, self.embeddings.subjects, config):
            return [vague]
        is_tight = mean_cosine(self.embeddings.of(phrases).fault) >= config.tight
        return [n for n, chance in found.items() if is_tight and chance >= config.least_chance]
