"""Choosing the topic whose examples are nearest in meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from arde.core.types import Array
from arde.text.cleaning import clean
from arde.text.terms import fold_term
from arde.topics.encoder import WIDTH, Encoder, Phrase, unit
from arde.topics.lens import Lens
from arde.topics.phrases import phrase_of_text
from arde.topics.topic_set import TopicSet
from arde.topics.vocabulary import VERDICTS, Scope, scope_of

NO_TOPIC = -1
THRESHOLD = 0.25  # benchmarks/topics.py --choosing shows its choice
# A listed word is like itself in any sense, and a mattress also has "support". So where one is in
# the clause, the topic's other examples give the score, and the word adds a bonus and a floor.
ASPECT_BONUS, ASPECT_FLOOR = 0.2, 0.4
CLAUSE_BONUS = 0.08
TERM_WEIGHT = 0.5  # people write topics as words, so the aspect as a word counts again
BELONGS = 0.56  # the least cosine between a complaint and its problem's centre
_LISTED_WORDS = 3  # a longer example is only compared by its meaning


def _likeness(vectors: Array, examples: Array) -> Array:
    """Return the mean of the cosines with the nearest example and with the examples' centre."""
    nearest = (vectors @ examples.T).max(axis=-1, initial=0)
    return np.asarray((nearest + vectors @ unit(examples.sum(axis=0))) / 2)


@lru_cache(maxsize=16384)
def _term_vector(encoder: Encoder, term: str) -> Array:
    return encoder.vector(Phrase(term)) if term else np.zeros(WIDTH, dtype=np.float32)


def _is_verdict(encoder: Encoder, example: str) -> bool:
    if encoder.bridges(example):
        return encoder.scope(example, _term_vector(encoder, example), set()) is Scope.NOTHING
    has_verdict = not VERDICTS.isdisjoint(fold_term(example).split())
    return has_verdict and scope_of(clean(example)) is not Scope.SPECIFIC


class ByExamples:
    def __init__(self, topics: TopicSet, encoder: Encoder) -> None:
        self._encoder = encoder
        self._threshold = THRESHOLD if topics.threshold is None else topics.threshold
        self._written = topics.names_count  # by a person, and not saved from themes
        self._subjects = {word for term in topics.subjects for word in fold_term(term).split()}
        lists = [
            list({fold_term(clean(text)): text for text in [*examples, name]}.values())
            if topics.names_count or not examples
            else examples
            for name, examples in topics.examples.items()
        ]
        places = [(topic, i) for topic, texts in enumerate(lists) for i in range(len(texts))]
        # A topic's name gives way to the same word listed elsewhere.
        places.sort(key=lambda place: lists[place[0]][place[1]] not in topics.examples)
        self._listed = {fold_term(clean(lists[topic][i])): (topic, i) for topic, i in places}
        self._lens = Lens.for_themes(encoder, topics.subjects)
        self._problem_lens = Lens.for_problems(encoder, topics.subjects)
        self._vectors = [self._lens.of_texts(texts) for texts in lists]
        self._general = np.array([name in topics.general for name in topics.examples])
        self._takes_verdicts = np.array(
            [any(_is_verdict(encoder, text) for text in texts) for texts in lists]
        )
        self.problem_topics = self._place_problems(topics.problems)
        self._problems = np.array(
            [self._problem_lens.centre(topics.problems[name]) for name in self.problem_topics]
        )

    def _place_problems(self, problems: Mapping[str, Sequence[str]]) -> dict[str, int]:
        """Return the topic of each problem's examples, so that it follows a renaming or a merge."""
        placed = {}
        for name, examples in problems.items():
            phrases = [phrase_of_text(text) for text in examples]
            scores = self._scores(phrases, self._encoder.vectors(phrases))[0].mean(axis=0)
            if scores.max() >= min(THRESHOLD, self._threshold):
                placed[name] = int(scores.argmax())
        return placed

    def choose(self, phrases: Sequence[Phrase], vectors: Array) -> Array:
        """Return the index of each phrase's topic, or NO_TOPIC."""
        scores, specific = self._scores(phrases, vectors)
        chosen = np.where(scores.max(axis=1) >= self._threshold, scores.argmax(axis=1), NO_TOPIC)
        if self.problem_topics:  # a problem is never split between topics
            likeness = self._problem_lens(vectors) @ self._problems.T
            near = specific & (likeness.max(axis=1) >= BELONGS)
            owners = np.array(list(self.problem_topics.values()))
            chosen[near] = owners[likeness[near].argmax(axis=1)]
        return chosen

    def _scores(self, phrases: Sequence[Phrase], vectors: Array) -> tuple[Array, Array]:
        """Return each phrase's score for each topic, and whether the phrase is specific."""
        read = zip(phrases, vectors, strict=True)
        scopes = np.array([self._encoder.scope(p.text, own, self._subjects) for p, own in read])
        if self._written:
            terms = [_term_vector(self._encoder, phrase.term) for phrase in phrases]
            vectors = vectors + TERM_WEIGHT * np.array(terms)
        vectors = self._lens(vectors)
        scores = np.stack([_likeness(vectors, own) for own in self._vectors], axis=1).astype(float)
        listed = np.zeros(scores.shape, dtype=bool)
        for row, phrase in enumerate(phrases):
            owner = self._owner(phrase.term)
            for topic, present in self._present(phrase.text).items():
                others = _likeness(vectors[row], np.delete(self._vectors[topic], present, axis=0))
                bonus, floor = (ASPECT_BONUS, ASPECT_FLOOR) if topic == owner else (CLAUSE_BONUS, 0)
                scores[row, topic] = max(others + bonus, floor, self._threshold)
                listed[row, topic] = True
            same = self._listed.get(fold_term(phrase.text))
            if same:  # the clause is itself an example
                scores[row, same[0]] = 1
        if self._general.any():
            scores += np.outer(scopes != Scope.SPECIFIC, self._general)
        else:
            scores[np.outer(scopes == Scope.NOTHING, ~self._takes_verdicts) & ~listed] = -1
        return scores, scopes == Scope.SPECIFIC

    def _present(self, text: str) -> dict[int, list[int]]:
        """Return for each topic the places of its short examples that are in a text."""
        words, present = fold_term(text).split(), defaultdict(list)
        for size in range(1, _LISTED_WORDS + 1):
            for start in range(len(words) - size + 1):
                place = self._listed.get(" ".join(words[start : start + size]))
                if place:
                    present[place[0]].append(place[1])
        return present

    def _owner(self, term: str) -> int | None:
        """Return the topic that lists an aspect's last words: "battery charger" is a charger."""
        words = fold_term(term).split()
        endings = (" ".join(words[-size:]) for size in range(_LISTED_WORDS, 0, -1))
        return next((self._listed[end][0] for end in endings if end in self._listed), None)
