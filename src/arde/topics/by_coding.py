"""Learning the topic of a clause from whole reviews that a person has coded."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from arde.core.types import Array
from arde.topics.by_examples import NO_TOPIC, THRESHOLD
from arde.topics.encoder import Encoder, Phrase, unit
from arde.topics.phrases import clause_phrases, phrase_of_text
from arde.topics.topic_set import TopicSet

LEAST_CHANCE = 0.15
STRENGTH = 3.0  # the inverse of the penalty on the weights
_ROUNDS = 3
_SHARPNESS = 2  # of the revised shares
_MAX_CLAUSES = 12  # of one review


class ByCoding:
    """A linear classifier of clauses.

    The coding does not say which clause earned which of a review's topics. So each clause starts
    with an even share of them, and the shares are revised from what the classifier then learns.
    """

    def __init__(self, topics: TopicSet, encoder: Encoder, threads: int | None) -> None:
        names = topics.names
        self._none = len(names)
        coding: dict[str, list[int]] = defaultdict(list)
        for name, texts in topics.examples.items():
            for text in texts:
                coding[text] += [names.index(name)] if name in names else []
        phrases, owners, allowed = [], [], []
        reviews = [*coding.items(), *((name, [index]) for index, name in enumerate(names))]
        for owner, (text, own) in enumerate(reviews):
            for phrase in clause_phrases(text)[:_MAX_CLAUSES] or [phrase_of_text(text)]:
                phrases.append(phrase)
                owners.append(owner)
                allowed.append(np.isin(np.arange(self._none + 1), own or [self._none]))
        self._known = encoder.vectors(phrases, threads)
        self._fit(np.array(owners), np.array(allowed))

    def _fit(self, owners: Array, allowed: Array) -> None:
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        self._classifier = None
        if allowed.any(axis=0).sum() < 2:
            return
        rows, labels = np.nonzero(allowed)
        chances = np.ones(len(rows))
        for _ in range(_ROUNDS):
            # Every topic of a review is carried by some clause, and every clause by some topic.
            _, pair = np.unique(owners[rows] * allowed.shape[1] + labels, return_inverse=True)
            shares = chances / np.bincount(rows, chances)[rows]
            weights = shares / np.bincount(pair, shares)[pair]
            with threadpool_limits(1):  # sums in another order would give other weights
                self._classifier = LogisticRegression(C=STRENGTH, max_iter=300).fit(
                    self._known[rows], labels, sample_weight=weights
                )
            columns = np.searchsorted(self._classifier.classes_, labels)
            chances = (
                self._classifier.predict_proba(self._known)[rows, columns] ** _SHARPNESS + 1e-9
            )

    def choose(self, phrases: Sequence[Phrase], vectors: Array) -> Array:
        """Return the index of each phrase's topic, or NO_TOPIC."""
        # A classifier always has a favourite, even for a clause unlike anything that it saw.
        familiar = np.array([(self._known @ v).max() >= THRESHOLD for v in unit(vectors)])
        if self._classifier is None:
            return np.where(familiar, 0, NO_TOPIC)
        chances = self._classifier.predict_proba(vectors)
        best = self._classifier.classes_[chances.argmax(axis=1)]
        sure = chances.max(axis=1) >= LEAST_CHANCE
        return np.where(familiar & sure & (best != self._none), best, NO_TOPIC)
