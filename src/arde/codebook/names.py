"""The names that ship with the encoder: of faults, and of the headings that managers use."""

import re
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from arde.core.files import BUNDLED
from arde.core.types import Array
from arde.text.terms import fold_word

FOLDER = BUNDLED / "clauses"
NAMES = FOLDER / "names.npz"
_STEM = 5  # letters: "crashes" is in a clause that says "crashing"
_PREDICATE = re.compile(r"\b(?:is|are|too|not|cannot|keeps|never) (?=(\w+))")
_PREDICATE_SHARE = 0.1


class Names(NamedTuple):
    texts: list[str]
    vectors: Array


@cache
def bundled_names(kind: str) -> Names:
    """Return the "faults" that were learnt or "broad" ones, or "headings" with topic vectors."""
    with np.load(NAMES) as stored:
        vectors = stored[f"{kind}_vectors"].astype(np.float32)
        return Names(stored[kind].tolist(), vectors / np.linalg.norm(vectors, axis=1)[:, None])


@cache
def predicates() -> frozenset[str]:
    """Return the stems that the bundled names use to say what is wrong, and not with what."""
    names = bundled_names("faults").texts + bundled_names("broad").texts
    uses = Counter(stem for name in names for stem in stems(name))
    said = Counter(stem for name in names for stem in stems(" ".join(_PREDICATE.findall(name))))
    return frozenset(s for s, count in said.items() if count >= max(2, _PREDICATE_SHARE * uses[s]))


@cache
def things_named(kind: str) -> list[set[str]]:
    """Return for each bundled name the stems that say what it is about."""
    return [stems(name) - predicates() for name in bundled_names(kind).texts]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['-][^\W_]+)*", text)


def stems(text: str) -> set[str]:
    """Return the beginnings of a text's words, less those such as "the" and "not"."""
    return {stem for stem in map(_stem, words_of(text.lower())) if stem is not None}


@lru_cache(1 << 15)
def _stem(word: str) -> str | None:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    if word in ENGLISH_STOP_WORDS or word.endswith("n't"):
        return None
    return fold_word(word).replace("-", "")[:_STEM]
