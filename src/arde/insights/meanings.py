"""Vectors for a file's phrases, at a cost that stops growing with the file."""

import zlib
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import Any

import numpy as np

from arde.core.types import Array
from arde.topics.encoder import WIDTH, Encoder, Phrase, unit
from arde.topics.vocabulary import Scope, scope_of

MAX_ENCODED = 20_000
_WORDS = 4000  # that the estimate knows
_CHUNK = 5000


class Meanings:
    """The encoder reads a sample of the phrases, and English ones beyond it are estimated."""

    def __init__(
        self, phrases: Sequence[Phrase], weights: Array, encoder: Encoder, threads: int | None
    ) -> None:
        """A phrase's chance of being in the sample grows with its weight."""
        self.phrases = phrases
        self.encoder, self.threads = encoder, threads
        # Drawn from the text and not its place, so that the order of the rows does not matter.
        draws = np.array([zlib.crc32(repr(tuple(phrase)).encode()) + 1 for phrase in phrases])
        self.sample = np.argsort(draws / weights, kind="stable")[:MAX_ENCODED]
        # The estimate knows too few words for several languages, and none in unspaced scripts.
        self._bridged = np.array([encoder.bridges(phrase.text) for phrase in phrases], dtype=bool)
        read = np.append(self.sample, np.setdiff1d(np.flatnonzero(self._bridged), self.sample))
        self._slot = np.full(len(phrases), -1)
        self._slot[read] = np.arange(len(read))
        self._encoded = encoder.vectors(self.at(read), threads)

    def at(self, indices: Array) -> list[Phrase]:
        return [self.phrases[index] for index in indices]

    def sampled(self, indices: Array) -> Array:
        """Return those of these phrases that are in the sample, in its order."""
        slots = np.unique(self._slot[indices])
        return np.asarray(self.sample[slots[(slots >= 0) & (slots < len(self.sample))]])

    def vectors(self, indices: Array, exact: bool = False) -> Array:
        slots = self._slot[indices]
        vectors = np.empty((len(indices), WIDTH), dtype=np.float32)
        vectors[slots >= 0] = self._encoded[slots[slots >= 0]]
        rest = self.at(indices[slots < 0])
        if rest and exact:
            vectors[slots < 0] = self.encoder.vectors(rest, self.threads)
        elif rest:
            vectors[slots < 0] = unit(self._estimator.predict(_worded(rest)))
        return vectors

    def specific(self, indices: Array, subjects: Set[str]) -> Array:
        """Return whether each of these phrases says what it is about."""
        scopes = (
            self.encoder.scope(self.phrases[index].text, self._encoded[self._slot[index]], subjects)
            if self._bridged[index]
            else scope_of(self.phrases[index].text, subjects)
            for index in indices
        )
        return np.array([scope is Scope.SPECIFIC for scope in scopes], dtype=bool)

    def chunks(self, indices: Array, exact: bool = False) -> Iterator[tuple[Array, Array]]:
        """Yield the indices a part at a time, each with its vectors."""
        for start in range(0, len(indices), _CHUNK):
            part = indices[start : start + _CHUNK]
            yield part, self.vectors(part, exact)

    @cached_property
    def _estimator(self) -> Any:
        """Return a linear map from words to vectors, fitted to this file's sample."""
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import Ridge
        from sklearn.pipeline import make_pipeline

        words = TfidfVectorizer(max_features=_WORDS, token_pattern=r"\w+|\S", dtype=np.float32)
        ridge = Ridge(alpha=0.3, solver="cholesky", fit_intercept=False)
        sampled = self._encoded[: len(self.sample)]
        return make_pipeline(words, ridge).fit(_worded(self.at(self.sample)), sampled)


def _worded(phrases: Sequence[Phrase]) -> list[str]:
    """Return the texts with each aspect repeated, as a vector leans to its aspect."""
    return [f"{phrase.text} {phrase.term}" for phrase in phrases]
