"""Phrases' vectors, kept so that each is encoded once."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from arde.codebook.encoder import WIDTH, Encoder, Judgement, Vectors
from arde.codebook.segments import Phrase, phrase_of_text, without_words
from arde.core.types import Array, Progress
from arde.scorers.session import usable_cores

_STEP = 256  # phrases that a worker takes at a time
_LEAST_SHARED = 32  # fewer are not worth a second thread


class Embeddings:
    def __init__(
        self, encoder: Encoder, subjects: Sequence[str] = (), threads: int | None = 1
    ) -> None:
        """`subjects` are words that the encoder is not shown. None is a thread for each core."""
        self.encoder, self.subjects, self._threads = encoder, list(subjects), threads
        self._rows: dict[Phrase, Array] = {}
        self._by_text: dict[str, Phrase] = {}

    def add(self, phrases: Iterable[Phrase], progress: Progress | None = None) -> None:
        new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._rows]
        if not new:
            return
        self.encoder.open()  # a worker could not reuse the memory that this thread has freed
        # So that many can share a call, and the workers end together on short ones.
        new.sort(key=lambda phrase: (-len(phrase.text), phrase))
        workers = 1 if len(new) < _LEAST_SHARED else self._threads or usable_cores()
        size = min(_STEP, -(-len(new) // workers))
        parts = [new[start : start + size] for start in range(0, len(new), size)]
        sizes = np.cumsum([sum(len(phrase.text) + 1 for phrase in part) for part in parts])
        pool = ThreadPoolExecutor(workers)
        try:
            encoded = (pool.map if workers > 1 else map)(self._encode, parts)
            for part, rows, done in zip(parts, encoded, sizes / sizes[-1], strict=True):
                self.restore(part, rows)
                if progress:
                    progress(float(done))
        finally:
            pool.shutdown(cancel_futures=True)

    def phrases(self) -> list[Phrase]:
        """Return those that have a vector, in the order in which they got it."""
        return list(self._rows)

    def stored(self, phrases: Sequence[Phrase]) -> Array:
        """Return rows that `restore` takes, under the same encoder and subjects."""
        return np.array([self._rows[phrase] for phrase in phrases])

    def restore(self, phrases: Sequence[Phrase], rows: Iterable[Array]) -> None:
        self._rows.update(zip(phrases, rows, strict=True))
        self._by_text.update((" ".join(phrase.text.split()), phrase) for phrase in phrases)

    def add_texts(self, texts: Iterable[str]) -> None:
        self.add(map(phrase_of_text, texts))

    def _encode(self, phrases: Sequence[Phrase]) -> Array:
        shown = [without_words(phrase, self.subjects) for phrase in phrases]
        return np.hstack(self.encoder.encode(shown)).astype(np.float16)

    def of(self, phrases: Sequence[Phrase]) -> Vectors:
        self.add(phrases)
        rows = np.array([self._rows[phrase] for phrase in phrases], dtype=np.float32)
        return Vectors(*np.split(rows.reshape(-1, 2 * WIDTH + 3), [WIDTH, 2 * WIDTH], axis=1))

    def topics(self, phrases: Sequence[Phrase]) -> Array:
        """Return only the topic vectors, in half the time and memory."""
        self.add(phrases)
        return np.array([self._rows[own][:WIDTH] for own in phrases], np.float32).reshape(-1, WIDTH)

    def judged(self, phrases: Sequence[Phrase], judgement: Judgement) -> Array:
        """Return one chance for each, which for a whole file takes far less memory than vectors."""
        self.add(phrases)
        return np.array([self._rows[own][2 * WIDTH + judgement] for own in phrases], np.float32)

    def of_texts(self, texts: Iterable[str]) -> Vectors:
        return self.of([phrase_of_text(text) for text in texts])

    def faults_of(self, texts: Iterable[str]) -> Array:
        """Return fault vectors, which no aspect changes, so a finding's serves for its text."""
        phrases = map(phrase_of_text, texts)
        return self.of([self._by_text.get(phrase.text, phrase) for phrase in phrases]).fault
