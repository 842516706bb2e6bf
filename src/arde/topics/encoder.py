"""The meaning of a clause as a vector, from a small encoder that ships with the package.

It is apart from the sentiment model, so topics and themes are the same whichever model runs.
"""

from collections.abc import Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from arde.core.errors import ArdeError
from arde.core.types import Array, Span
from arde.scorers.onnx import open_session, usable_cores
from arde.topics.vocabulary import FOLDER, Scope, scope_of, without_names

WIDTH = 384
MAX_CHARS = 400  # of one clause
ASPECT_WEIGHT = 0.3


class Phrase(NamedTuple):
    """Cleaned text of at most MAX_CHARS, and the place in it of the aspect, if it has one."""

    text: str
    aspect: Span | None = None

    @property
    def term(self) -> str:
        return self.text[slice(*self.aspect)] if self.aspect else ""


def unit(vectors: Array) -> Array:
    """Return the vectors along the last axis at length one. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


class Reader:
    """One phrase a call, because dynamic int8 would let a batch's neighbours change a vector."""

    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = open_session(str(folder / "model.onnx"))
        except Exception as error:  # noqa: BLE001  (both libraries raise plain Exception)
            cause = str(error).partition("\n")[0]
            remedy = "Install arde again" if folder == FOLDER else "Delete it, and try again"
            raise ArdeError(f"{folder} is damaged: {cause}. {remedy}.") from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def views(self, phrase: Phrase) -> tuple[Array, Array]:
        """Return the mean state of all tokens, and of the aspect's as they read in this clause."""
        tokens = self._tokenizer.encode(phrase.text)
        ids = np.array([tokens.ids[:512]], dtype=np.int64)
        states = self._session.run(None, {"ids": ids, "type_ids": np.zeros_like(ids)})[0][0]
        start, end = phrase.aspect or (0, 0)
        inside = [a < end and start < b for a, b in tokens.offsets[:512]]
        return unit(states.sum(axis=0)), unit(states[inside].sum(axis=0))


class Encoder(Reader):
    def __init__(self) -> None:
        super().__init__(FOLDER)
        # What all short texts share, and would make any two words seem alike.
        self._common = np.load(FOLDER / "common.npy")

    def bridges(self, text: str) -> bool:
        """Return whether a text is read as one in another language than English."""
        return False

    def scope(self, text: str, vector: Array, subjects: Set[str]) -> Scope:
        """Return how much a phrase says. Its vector matters only if the text is bridged."""
        return scope_of(text, subjects)

    def vector(self, phrase: Phrase) -> Array:
        """Return a unit vector that leans to the aspect, so that two in one clause can differ."""
        whole, aspect = self.views(Phrase(without_names(phrase.text), phrase.aspect))
        vector = whole + ASPECT_WEIGHT * aspect
        return unit(vector - (vector @ self._common) * self._common)

    def vectors(self, phrases: Sequence[Phrase], threads: int | None = 1) -> Array:
        """Return a row for each phrase. None is as many threads as there are cores."""
        rows = np.empty((len(phrases), WIDTH), dtype=np.float32)
        workers = min(threads or usable_cores(), len(phrases) // 16)

        def fill(indices: range) -> None:
            for index in indices:
                rows[index] = self.vector(phrases[index])

        if workers <= 1:
            fill(range(len(phrases)))
            return rows
        # Short pieces, so that an interrupt does not wait long for the workers.
        pieces = [range(len(phrases))[i : i + 16] for i in range(0, len(phrases), 16)]
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(fill, pieces))
        return rows


@cache
def bundled_encoder() -> Encoder:
    return Encoder()
