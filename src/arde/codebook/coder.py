"""Coding the findings of one text at a time, for a stream, the service and Spark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arde.codebook.assign import Prototypes, assign, labels_of
from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Encoder
from arde.codebook.segments import segments_of
from arde.core.types import Finding
from arde.text.personal import mask


@dataclass(frozen=True)
class Coder:
    """It keeps no vectors of what it codes, so it serves any number of texts and threads."""

    prototypes: Prototypes
    encoder: Encoder

    @staticmethod
    def of(book: Codebook, encoder: Encoder, threads: int | None = 1) -> "Coder":
        return Coder(
            Prototypes.of(book, Embeddings(encoder, book.options.subjects, threads)), encoder
        )

    def coded(self, findings: Sequence[Finding], cleaned: str) -> list[Finding]:
        segments = segments_of(findings, mask(cleaned))
        book = self.prototypes.book
        codes = assign(self.prototypes, segments, Embeddings(self.encoder, book.options.subjects))
        labels = (labels_of(book, code) for code in codes)
        return [
            replace(f, **own._asdict(), aspect=f.aspect and replace(f.aspect, topic=own.topic))
            for f, own in zip(findings, labels, strict=True)
        ]
