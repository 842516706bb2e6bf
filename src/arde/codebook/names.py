"""The names that ship with the encoder: of faults, and of the headings that managers use."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from arde.core.files import BUNDLED
from arde.core.types import Array
from arde.text.terms import fold_word

FOLDER = BUNDLED / "clauses"
NAMES = FOLDER / "names.npz"
_STEM = 5  # letters: "crashes" is in a clause that says "crashing"


class Names(NamedTuple):
    texts: list[str]
    vectors: Array


@cache
def bundled_names(kind: str) -> Names:
    """Return the "faults" that were learnt or "broad" ones, or "headings" with topic vectors."""
    with np.load(NAMES) as stored:
        vectors = stored[f"{kind}_vectors"].astype(np.float32)
        return Names(stored[kind].tolist(), vectors / np.linalg.norm(vectors, axis=1)[:, None])


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['-][^\W_]+)*", text)


def stems(text: str) -> set[str]:
    """Return the beginnings of a text's words, less those such as "the" and "not"."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = (word for word in words_of(text.lower()) if word not in ENGLISH_STOP_WORDS)
    return {fold_word(word).replace("-", "")[:_STEM] for word in words if not word.endswith("n't")}
