"""Choosing the topic whose examples are nearest in meaning."""

from collections.abc import Mapping, Sequence

import numpy as np

from arde.core.types import Array
from arde.text.cleaning import clean
from arde.text.terms import fold_term
from arde.topics.encoder import Phrase, bundled_encoder, unit
from arde.topics.phrases import phrase_of_text
from arde.topics.topic_set import TopicSet
from arde.topics.vocabulary import VERDICTS, Scope, scope_of

NO_TOPIC = -1
# benchmarks/topics.py shows the choice of the threshold.
THRESHOLD = 0.3
# A listed word counts for much, but the clause may overrule it: a mattress also has "support".
ASPECT_BONUS = 0.15
CLAUSE_BONUS = 0.05
BELONGS = 0.6  # the least cosine between a complaint and its problem's centre
_LISTED_WORDS = 3  # a longer example is only compared by its meaning


class ByExamples:
    def __init__(self, topics: TopicSet) -> None:
        self._threshold = THRESHOLD if topics.threshold is None else topics.threshold
        self._subjects = {word for term in topics.subjects for word in fold_term(term).split()}
        named = topics.names_count
        lists = [
            list(dict.fromkeys([name, *examples] if named or not examples else examples))
            for name, examples in topics.examples.items()
        ]
        self._listed = {
            key: index
            for source in ([[name] * named for name in topics.examples], topics.examples.values())
            for index, words in enumerate(source)
            for key in (fold_term(clean(word)) for word in words)
            if len(key.split()) <= _LISTED_WORDS
        }
        encoder = bundled_encoder()
        self._vectors = [encoder.vectors([phrase_of_text(w) for w in words]) for words in lists]
        self._centres = unit(np.array([vectors.sum(axis=0) for vectors in self._vectors]))
        self._general = np.array([name in topics.general for name in topics.examples])
        self._takes_verdicts = np.array([any(map(_is_verdict, words)) for words in lists])
        self.problem_topics = self._place_problems(topics.problems)
        self._problems = [centre_of(topics.problems[name]) for name in self.problem_topics]

    def _place_problems(self, problems: Mapping[str, Sequence[str]]) -> dict[str, int]:
        """Return the topic of each problem's examples, so that it follows a renaming or a merge."""
        placed = {}
        for name, examples in problems.items():
            phrases = [phrase_of_text(text) for text in examples]
            scores = self._scores(phrases, bundled_encoder().vectors(phrases))[0].mean(axis=0)
            if scores.max() >= self._threshold:
                placed[name] = int(scores.argmax())
        return placed

    def choose(self, phrases: Sequence[Phrase], vectors: Array) -> Array:
        """Return the index of each phrase's topic, or NO_TOPIC."""
        scores, specific = self._scores(phrases, vectors)
        chosen = np.where(scores.max(axis=1) >= self._threshold, scores.argmax(axis=1), NO_TOPIC)
        if self._problems:  # a problem is never split between topics
            likeness = vectors @ np.array(self._problems).T
            near = specific & (likeness.max(axis=1) >= BELONGS)
            chosen[near] = np.take(
                list(self.problem_topics.values()), likeness[near].argmax(axis=1)
            )
        return chosen

    def _scores(self, phrases: Sequence[Phrase], vectors: Array) -> tuple[Array, Array]:
        """Return each phrase's score for each topic, and whether the phrase is specific."""
        nearest = np.stack([(vectors @ own.T).max(axis=1) for own in self._vectors], axis=1)
        bonus = np.array([self._bonus(phrase) for phrase in phrases])
        scores = (nearest + vectors @ self._centres.T) / 2 + bonus
        scopes = np.array([scope_of(phrase.text, self._subjects) for phrase in phrases])
        if self._general.any():
            scores += np.outer(scopes != Scope.SPECIFIC, self._general)
        else:
            scores[np.outer(scopes == Scope.NOTHING, ~self._takes_verdicts) & (bonus == 0)] = -1
        return scores, scopes == Scope.SPECIFIC

    def _bonus(self, phrase: Phrase) -> Array:
        """Return what each topic gains from its listed words."""
        bonus = np.zeros(len(self._vectors))
        words, term = fold_term(phrase.text).split(), fold_term(phrase.term).split()
        for size in range(1, _LISTED_WORDS + 1):
            for start in range(len(words) - size + 1):
                topic = self._listed.get(" ".join(words[start : start + size]))
                if topic is not None:
                    bonus[topic] = CLAUSE_BONUS
        # An English phrase is about its last words: "battery charger" is a charger.
        endings = (" ".join(term[-size:]) for size in range(_LISTED_WORDS, 0, -1))
        owners = [self._listed[ending] for ending in endings if ending in self._listed]
        bonus[owners[:1]] = ASPECT_BONUS
        return bonus


def centre_of(examples: Sequence[str]) -> Array:
    return unit(bundled_encoder().vectors([phrase_of_text(text) for text in examples]).sum(axis=0))


def _is_verdict(example: str) -> bool:
    has_verdict = not VERDICTS.isdisjoint(fold_term(example).split())
    return has_verdict and scope_of(clean(example)) is not Scope.SPECIFIC
