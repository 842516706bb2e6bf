"""A study's segments, vectors and codes, kept in the cache for the next question.

Each file is encrypted under a checksum of what was studied. So once the results are deleted, the
cache gives away nothing that customers wrote.
"""

import hashlib
import logging
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np

import arde
from arde.codebook import bridge, names
from arde.codebook.assign import Code
from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.segments import Phrase
from arde.core.files import cache_folder, digest, replacing, sha256
from arde.core.record import Record
from arde.core.types import Array
from arde.insights.feedback import Feedback, read_feedback
from arde.insights.people import People
from arde.insights.segmenting import Segmented
from arde.insights.settings import Settings
from arde.workflow.packing import pack, unpack

log = logging.getLogger(__name__)

MOST_BYTES = 500_000_000  # of all files; those unused for longest go first
LEAST_SEGMENTS = 200  # fewer take a moment, and might be guessed
BLOCK = 2048  # vectors or texts in one value
_SUFFIX = ".study"


@cache
def encoder_checksum() -> str:
    folders = names.FOLDER, bridge.PACKAGED
    return digest([sha256(path) for folder in folders for path in sorted(folder.iterdir())])


@cache
def program_key() -> str:
    """Return a checksum of the code and the encoder, on which every cached figure depends."""
    package = Path(arde.__file__).parent
    sources = [*sorted(package.rglob("*.py")), *sorted(package.glob("bundled/*.txt"))]
    return digest([encoder_checksum(), *map(sha256, sources)])


class Coded(NamedTuple):
    book: Codebook  # with what was proposed
    codes: list[Code]
    suggested: set[str]


class _File:
    """Values that only the same `parts` find and decrypt. One that is damaged ends the reading."""

    def __init__(self, *parts: object) -> None:
        checksum = hashlib.sha256(program_key().encode())
        for part in parts:
            checksum.update(hashlib.sha256(ascii(part).encode()).digest())
        self._key = checksum.digest()
        self._path = cache_folder() / "studies" / (hashlib.sha256(self._key).hexdigest() + _SUFFIX)

    def _crypted(self, value: bytes, nonce: str) -> bytes:
        stream = hashlib.shake_128(self._key + nonce.encode()).digest(len(value))
        return (np.frombuffer(value, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()

    def read(self) -> Iterator[bytes]:
        damage = OSError, BadZipFile, EOFError, zlib.error, RuntimeError, ValueError
        with suppress(*damage), ZipFile(self._path) as archive:
            for nonce in archive.namelist():
                yield self._crypted(archive.read(nonce), nonce)
            self._path.touch()

    def write(self, values: Iterable[bytes]) -> None:
        try:
            with replacing(self._path) as scratch, ZipFile(scratch, "w") as archive:
                for value in values:
                    nonce = os.urandom(16).hex()
                    archive.writestr(nonce, self._crypted(value, nonce))
            _trim(self._path.parent)
        except (OSError, UnicodeEncodeError) as error:  # it only saves time
            log.debug("The study is not kept: %s", error)


def _trim(folder: Path) -> None:
    files = sorted(((path.stat(), path) for path in folder.iterdir()), key=lambda f: -f[0].st_mtime)
    total = 0
    for status, path in files:
        total += status.st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)


def cached_feedback(records: Iterable[Record], settings: Settings) -> Feedback:
    """Return the records' feedback, with the segments that an earlier question made."""
    known: Segmented = {}
    recalled = 0

    def recall(people: People) -> Segmented:
        nonlocal recalled
        for block in _File(people.checksum).read():
            known.update(unpack(block, Segmented))
        recalled = len(known)
        return known

    feedback = read_feedback(records, settings, recall)
    if len(known) > recalled and len(feedback.corpus.segments) >= LEAST_SEGMENTS:
        items = iter(known.items())
        blocks = iter(lambda: dict(islice(items, BLOCK)), {})
        _File(feedback.people.checksum).write(map(pack, blocks))
    return feedback


def packed_vectors(embeddings: Embeddings, phrases: list[Phrase]) -> Iterator[bytes]:
    for start in range(0, len(phrases), BLOCK):
        block = phrases[start : start + BLOCK]
        yield pack((block, embeddings.stored(block)))


def restore_vectors(embeddings: Embeddings, block: bytes) -> None:
    embeddings.restore(*unpack(block, tuple[list[Phrase], Array]))


class StudyCache:
    def __init__(self, feedback: Feedback, given: Codebook, bridged: bool) -> None:
        corpus = feedback.corpus
        self._phrases = list(dict.fromkeys(segment.phrase for segment in corpus.segments))
        self._bridged, self._coded = bridged, None
        if len(corpus.segments) >= LEAST_SEGMENTS:
            texts = [text.own_words for text in feedback.texts]
            authors = [own.tobytes() for own in corpus.authors]
            read = corpus.segments, authors, corpus.reviews, texts, feedback.keys
            self._coded = _File(*read, given, given.source, bridged)

    def coded(self) -> Coded | None:
        """Return what an earlier study of these findings, under this codebook, came to."""
        values = list(self._coded.read()) if self._coded else []
        return unpack(values[0], Coded) if values else None

    def keep_coded(self, coded: Coded) -> None:
        if self._coded:
            self._coded.write([pack(coded)])

    def restore(self, embeddings: Embeddings) -> bool:
        """Give the embeddings the vectors that were kept, and return whether none is missing."""
        for block in self._vectors(embeddings).read() if self._coded else ():
            restore_vectors(embeddings, block)
        return set(self._phrases).issubset(embeddings.phrases())

    def keep(self, embeddings: Embeddings) -> None:
        phrases = embeddings.phrases()
        if self._coded and len(phrases) * embeddings.stored(phrases[:1]).nbytes < 0.9 * MOST_BYTES:
            self._vectors(embeddings).write(packed_vectors(embeddings, phrases))

    def _vectors(self, embeddings: Embeddings) -> _File:
        return _File(self._phrases, embeddings.subjects, self._bridged)
