"""Learning the theme of a clause from whole reviews that a person has coded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arde.codebook.config import Config
from arde.codebook.embeddings import Embeddings
from arde.codebook.entries import Options, Theme
from arde.codebook.segments import Phrase, clause_phrases, phrase_of_text
from arde.codebook.theme_matching import NONE
from arde.core.types import Array

_LEAST_CHANCE = 0.15
_STRENGTH = 3.0  # the inverse of the penalty on the weights
_REVISIONS = 3
_SHARPNESS = 2  # of the revised shares
_MAX_CLAUSES = 12  # of one review


@dataclass(frozen=True)
class ThemeClassifier:
    known: Array  # the vectors that it learnt from
    classifier: Any  # None where there is only one class
    threshold: float

    @staticmethod
    def of(
        themes: Sequence[Theme], options: Options, embeddings: Embeddings, config: Config
    ) -> "ThemeClassifier":
        coding: dict[str, list[int]] = defaultdict(list, {text: [] for text in options.uncoded})
        for index, theme in enumerate(themes):
            for text in (*theme.reviews, *theme.keywords, *theme.examples):
                coding[text].append(index)
        phrases, owners, allowed = [], [], []
        for owner, (text, own) in enumerate(coding.items()):
            for phrase in clause_phrases(text)[:_MAX_CLAUSES] or [phrase_of_text(text)]:
                phrases.append(phrase)
                owners.append(owner)
                allowed.append(np.isin(np.arange(NONE, len(themes)), own or [NONE]))
        known = embeddings.of(phrases).topic
        fitted = _fit(known, np.array(owners), np.array(allowed))
        return ThemeClassifier(known, fitted, config.join_own_theme)

    def choose(self, phrases: Sequence[Phrase], embeddings: Embeddings) -> Array:
        """Return the index of each phrase's theme, or NONE."""
        vectors = embeddings.of(phrases).topic
        # A classifier always has a favourite, even for a clause unlike anything that it saw.
        familiar = np.array([(self.known @ own).max() >= self.threshold for own in vectors])
        if self.classifier is None:
            return np.where(familiar, 0, NONE)
        chances = self.classifier.predict_proba(vectors)
        best = self.classifier.classes_[chances.argmax(axis=1)] + NONE
        return np.where(familiar & (chances.max(axis=1) >= _LEAST_CHANCE), best, NONE)


def _fit(vectors: Array, owners: Array, allowed: Array) -> Any:
    """Return a linear classifier of clauses, whose first class is no theme.

    The coding does not say which clause earned which of a review's themes. So each clause starts
    with an even share of them, and the shares are revised from what the classifier then learns.
    """
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    if allowed.any(axis=0).sum() < 2:
        return None
    rows, labels = np.nonzero(allowed)
    chances = np.ones(len(rows))
    classifier = LogisticRegression(C=_STRENGTH, max_iter=300)
    for _ in range(_REVISIONS):
        # Every theme of a review is carried by some clause, and every clause by some theme.
        _, pair = np.unique(owners[rows] * allowed.shape[1] + labels, return_inverse=True)
        shares = chances / np.bincount(rows, chances)[rows]
        weights = shares / np.bincount(pair, shares)[pair]
        with threadpool_limits(1):  # sums in another order would give other weights
            classifier.fit(vectors[rows], labels, sample_weight=weights)
        columns = np.searchsorted(classifier.classes_, labels)
        chances = classifier.predict_proba(vectors)[rows, columns] ** _SHARPNESS + 1e-9
    return classifier
