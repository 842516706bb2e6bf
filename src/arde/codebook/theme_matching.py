"""Choosing for a phrase the theme whose keywords and examples are nearest in meaning."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from arde.codebook.config import Config
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import unit
from arde.codebook.entries import Options, Theme
from arde.codebook.segments import Phrase
from arde.core.types import Array
from arde.text.cleaning import clean
from arde.text.terms import fold_term

NONE = -1
# A keyword is like itself in any sense, and a mattress also has "support". So where one is in
# the clause, the theme's other texts give the score, and the keyword adds a bonus and a floor.
_ASPECT_BONUS, _ASPECT_FLOOR = 0.2, 0.4
_CLAUSE_BONUS = 0.08
_KEYWORD_WORDS = 3  # a longer one is only compared by its meaning


def _likeness(vectors: Array, examples: Array) -> Array:
    """Return the mean of the cosines with the nearest example and with the examples' centre."""
    nearest = (vectors @ examples.T).max(axis=-1, initial=0)
    return np.asarray((nearest + vectors @ unit(examples.sum(axis=0))) / 2)


@dataclass(frozen=True, kw_only=True)
class ThemeMatcher:
    config: Config
    vectors: list[Array]  # of each theme's keywords, and then its examples
    keywords: dict[str, tuple[int, int]]  # folded, with their theme and their place in it
    general: Array
    takes_verdicts: Array
    threshold: float

    @staticmethod
    def of(
        themes: Sequence[Theme], options: Options, embeddings: Embeddings, config: Config
    ) -> "ThemeMatcher":
        listed = [{fold_term(clean(word)): word for word in theme.keywords} for theme in themes]
        texts = [[*own.values(), *t.examples] for t, own in zip(themes, listed, strict=True)]
        embeddings.add_texts(chain(*texts))  # together, they share calls and workers
        read = list(map(embeddings.of_texts, texts))
        usual = config.join_own_theme if any(listed) else config.join_found_theme
        return ThemeMatcher(
            config=config,
            vectors=[own.topic for own in read],
            keywords={
                key: (theme, place)
                for theme, words in enumerate(listed)
                for place, key in enumerate(words)
            },
            general=np.array([theme.general for theme in themes]),
            takes_verdicts=np.array(
                [
                    theme.general or (own.is_general[: len(words)] >= config.general).any()
                    for theme, words, own in zip(themes, listed, read, strict=True)
                ]
            ),
            threshold=usual if options.threshold is None else options.threshold,
        )

    def choose(self, phrases: Sequence[Phrase], embeddings: Embeddings) -> Array:
        """Return the index of each phrase's theme, or NONE."""
        scores = self.scores(phrases, embeddings)
        return np.where(scores.max(axis=1) >= self.threshold, scores.argmax(axis=1), NONE)

    def scores(self, phrases: Sequence[Phrase], embeddings: Embeddings) -> Array:
        read = embeddings.of(phrases)
        vectors = read.topic
        if self.keywords:
            named = [row for row, phrase in enumerate(phrases) if phrase.term.strip()]
            terms = embeddings.of_texts(phrases[row].term for row in named).topic
            vectors[named] = unit(vectors[named] + self.config.term_weight * terms)
        scores = np.stack([_likeness(vectors, own) for own in self.vectors], axis=1).astype(float)
        is_verdict = read.is_general >= self.config.general
        scores[np.outer(is_verdict, ~self.takes_verdicts)] = -1
        for row, phrase in enumerate(phrases if self.keywords else ()):
            self._count_keywords(phrase, vectors[row], scores[row])
        return np.asarray(scores + np.outer(is_verdict, self.general))

    def _count_keywords(self, phrase: Phrase, vector: Array, scores: Array) -> None:
        words, present = fold_term(phrase.text).split(), defaultdict(list)
        for size in range(1, _KEYWORD_WORDS + 1):
            for start in range(len(words) - size + 1):
                if place := self.keywords.get(" ".join(words[start : start + size])):
                    present[place[0]].append(place[1])
        owner = self._owner(phrase.term)
        for theme, places in present.items():
            others = _likeness(vector, np.delete(self.vectors[theme], places, axis=0))
            bonus, floor = (_ASPECT_BONUS, _ASPECT_FLOOR) if theme == owner else (_CLAUSE_BONUS, 0)
            scores[theme] = max(others + bonus, floor, self.threshold)
        if same := self.keywords.get(" ".join(words)):  # the clause is itself listed
            scores[same[0]] = 1

    def _owner(self, term: str) -> int | None:
        """Return the theme that lists an aspect's last words: "battery charger" is a charger."""
        words = fold_term(term).split()
        endings = (" ".join(words[-size:]) for size in range(_KEYWORD_WORDS, 0, -1))
        return next((self.keywords[end][0] for end in endings if end in self.keywords), None)
