"""Looking past what many clauses share, so that they group by what differs."""

from collections.abc import Sequence

import numpy as np

from arde.core.types import Array
from arde.topics.encoder import WIDTH, Encoder, Phrase, unit
from arde.topics.phrases import phrase_of_text
from arde.topics.vocabulary import PRODUCTS

_BESIDE_THE_FAULT = ("terrible", "problem")


class Lens:
    """Takes the directions of some words out of vectors."""

    def __init__(self, encoder: Encoder, words: Sequence[str]) -> None:
        self._encoder = encoder
        vectors = encoder.vectors([Phrase(word) for word in dict.fromkeys(words)])
        self._basis = np.linalg.qr(vectors.T)[0] if words else np.zeros((WIDTH, 0), np.float32)

    @staticmethod
    def for_themes(encoder: Encoder, subjects: Sequence[str]) -> "Lens":
        """Return a lens without the product's own names. "App" or "service" may be a theme."""
        return Lens(encoder, [word for word in subjects if word not in PRODUCTS])

    @staticmethod
    def for_problems(encoder: Encoder, subjects: Sequence[str]) -> "Lens":
        """Return one in which "the app crashes" is near "it crashes", and not "the app is bad"."""
        return Lens(encoder, [*subjects, *_BESIDE_THE_FAULT])

    def __call__(self, vectors: Array) -> Array:
        return unit(vectors - vectors @ self._basis @ self._basis.T)

    def of_texts(self, texts: Sequence[str]) -> Array:
        return self(self._encoder.vectors([phrase_of_text(text) for text in texts]))

    def centre(self, texts: Sequence[str]) -> Array:
        return unit(self.of_texts(texts).sum(axis=0))
