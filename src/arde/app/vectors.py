"""The vectors that a project keeps, so that no clause is encoded twice."""

import threading

from arde.app.store import Store
from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.segments import Phrase
from arde.core.files import digest
from arde.insights.feedback import Feedback
from arde.workflow.stages import embeddings_for
from arde.workflow.study_cache import BLOCK, encoder_checksum, packed_vectors, restore_vectors

_NAME = "vectors"


class KeptVectors:
    """They are read when they are first needed, and only if the same encoder made them."""

    def __init__(self, store: Store, feedback: Feedback, book: Codebook) -> None:
        self._store, self._feedback, self._book = store, feedback, book
        self._embeddings: Embeddings | None = None
        self._saved = 0
        self._lock = threading.Lock()

    def embeddings(self) -> Embeddings:
        with self._lock:
            if self._embeddings is None:
                embeddings = embeddings_for(self._feedback, self._book)
                blocks = self._store.cached(_NAME, _key(embeddings))[::-1]
                while blocks:  # each is freed as it is read
                    restore_vectors(embeddings, blocks.pop())
                self._saved, self._embeddings = len(embeddings.phrases()), embeddings
            return self._embeddings

    def save(self, whole_blocks: bool = False) -> None:
        """Store those that are new."""
        new = self._embeddings.phrases()[self._saved :] if self._embeddings else []
        if len(new) >= BLOCK or not whole_blocks:
            self.write(new)
            self._saved += len(new)

    def write(self, phrases: list[Phrase]) -> None:
        for value in packed_vectors(self.embeddings(), phrases) if phrases else ():
            self._store.cache(_NAME, _key(self.embeddings()), value, append=True)


def _key(embeddings: Embeddings) -> str:
    return digest([encoder_checksum(), type(embeddings.encoder).__name__, embeddings.subjects])
