"""Pretrained word vectors for the recurrent models."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from arde.core.errors import ArdeError
from arde.core.files import check_file
from arde.core.types import Array

UNKNOWN = "[UNK]"
# As GloVe's text was cut: "didn't" is "did" and "n't", and punctuation stands alone.
_WORD = r"\w+?(?=n't\b)|n't\b|'(?:s|m|d|ll|re|ve)\b|\w+|\S"


@dataclass(frozen=True)
class WordVectors:
    tokenizer: Tokenizer
    table: Array  # (words, width)


def _entries(path: Path) -> Iterator[tuple[str, Array]]:
    width = 0
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        for number, raw in enumerate(file, 1):
            line = raw.decode("utf-8", errors="replace").removeprefix("\ufeff").rstrip(" \r\n")
            if not line:
                continue
            if not width:
                parts = line.split(" ")
                if len(parts) == 2 and all(map(str.isdecimal, parts)):  # word2vec's header
                    width = int(parts[1])
                    continue
                width = max(1, len(parts) - 1)
            word, *numbers = line.rsplit(" ", width)  # from the right: a word may hold spaces
            try:
                vector = np.array(numbers, dtype=np.float32).reshape(width)
            except ValueError:
                vector = np.array([np.nan])
            if not np.isfinite(vector).all():
                raise ArdeError(
                    f"{path}, line {number} is not a word followed by {width} numbers. "
                    "Give GloVe, word2vec or fastText vectors as text, not in binary form."
                )
            yield word, vector


@lru_cache(maxsize=1)
def read_vectors(path: Path) -> WordVectors:
    """Stream a vector file. Every word is kept, whether or not the training data has it."""
    check_file(path)
    vocabulary = {UNKNOWN: 0}
    rows: list[Array] = []
    settled = set()
    for word, vector in _entries(path):
        key = word.lower()
        if key not in vocabulary:
            vocabulary[key] = len(vocabulary)
            rows.append(vector)
        elif word == key and key not in settled:  # text is lower-cased, so that spelling wins
            rows[vocabulary[key] - 1] = vector
        if word == key:
            settled.add(key)
    if not rows:
        raise ArdeError(f"{path} holds no word vectors. Check that it is the right file.")
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token=UNKNOWN))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
    return WordVectors(tokenizer, np.stack([np.zeros_like(rows[0]), *rows]))
