"""Meaning vectors for short terms, from a table that ships with the package.

The table is apart from the sentiment model, so topics are the same whichever model runs.
"""

from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from arde.core.files import BUNDLED
from arde.core.types import Array

FOLDER = BUNDLED / "topics"


class TermVectors:
    """A term's vector is the sum of its tokens' rows. A longer row counts for more."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with np.load(folder / "vectors.npz") as stored:
            self._rows, self._scales = stored["rows"], stored["scales"]

    def __call__(self, term: str) -> Array:
        """A unit vector, or zeros for a term with no known token."""
        ids = self._tokenizer.encode(term, add_special_tokens=False).ids
        total = self._scales[ids] @ self._rows[ids]
        return np.asarray(total / max(float(np.linalg.norm(total)), 1e-9))


@cache
def bundled_vectors() -> TermVectors:
    return TermVectors(FOLDER)
