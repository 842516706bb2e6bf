"""A file's distinct segments, and who said each."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arde.codebook.segments import Phrase, Segment
from arde.core.types import Array


@dataclass(frozen=True)
class Corpus:
    segments: list[Segment]  # sorted, so that the order of the rows changes nothing
    authors: list[Array]  # for each segment, the reviews that have it
    reviews: int

    @cached_property
    def weights(self) -> Array:
        """Return each segment's number of reviews."""
        return np.array([len(own) for own in self.authors])

    @cached_property
    def fingerprint(self) -> str:
        """Return what tells these reviews from others, masked or not and in any order."""
        texts = list(dict.fromkeys(segment.phrase.text for segment in self.segments))
        return hashlib.blake2b(ascii((self.reviews, texts)).encode(), digest_size=8).hexdigest()

    def phrases(self, indices: Iterable[int]) -> list[Phrase]:
        return [self.segments[index].phrase for index in indices]

    def people(self, indices: Iterable[int]) -> int:
        """Return how many reviews have any of these segments."""
        return len({review for index in indices for review in self.authors[index].tolist()})

    def sample(self, indices: Array, most: int) -> Array:
        """Return at most so many, drawn by their text and favouring repeated ones."""
        if len(indices) <= most:
            return indices
        texts = (phrase.text.encode(errors="replace") for phrase in self.phrases(indices))
        draws = np.array([zlib.crc32(text) + 1 for text in texts]) / self.weights[indices]
        return np.sort(indices[np.argsort(draws, kind="stable")[:most]])
