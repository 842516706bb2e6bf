"""The clause encoder, which ships with the package and is the same whichever model finds opinions.

One pass gives two vectors: what a clause is about, and what it says is wrong.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from tokenizers import Tokenizer

from arde.codebook.names import FOLDER, bundled_names
from arde.codebook.segments import Phrase
from arde.core.errors import ArdeError
from arde.core.types import Array
from arde.scorers.onnx import open_session

WIDTH = 384
ASPECT_WEIGHT = 0.3  # so that two aspects of one clause can get different themes
_MAX_TOKENS = 512
_PULL, _PULL_TEMPERATURE, _PULL_FAULTS = 0.6, 0.04, 32


class Vectors(NamedTuple):
    """For one phrase, or with a row for each of several."""

    topic: Array
    fault: Array
    judgements: Array

    @property
    def states_fault(self) -> Array:
        """Return the chance that it says what is wrong or wanted, and is no story or plea."""
        return self.judgements[..., 0]

    @property
    def is_general(self) -> Array:
        """Return the chance that it is a verdict on the whole, such as "great app"."""
        return self.judgements[..., 1]

    @property
    def reads_as_name(self) -> Array:
        """Return the chance that it is worded like a line of a codebook."""
        return self.judgements[..., 2]


class Encoder(Protocol):
    def encode(self, phrase: Phrase) -> Vectors: ...


def unit(vectors: Array) -> Array:
    """Return the vectors along the last axis at length one. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


class Graph:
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

    def run(self, phrase: Phrase) -> list[Array]:
        """Return the tokens' mean state, leaning to the aspect's, and then any other outputs."""
        tokens = self._tokenizer.encode(phrase.text)
        ids = np.array([tokens.ids[:_MAX_TOKENS]], dtype=np.int64)
        outputs = self._session.run(None, {"ids": ids, "type_ids": np.zeros_like(ids)})
        states, *others = (output[0] for output in outputs)
        start, end = phrase.aspect
        inside = [a < end and start < b for a, b in tokens.offsets[:_MAX_TOKENS]]
        whole, aspect = unit(states.sum(axis=0)), unit(states[inside].sum(axis=0))
        return [unit(whole + ASPECT_WEIGHT * aspect), *others]


def toward_known_faults(vector: Array) -> Array:
    """Return a fault vector moved toward the nearest faults that the encoder learnt.

    That takes out much of what is only wording.
    """
    known = bundled_names("faults").vectors
    cosines = np.einsum("fw,w->f", known, vector)  # with no threads, whose sums could differ
    nearest = np.argpartition(-cosines, _PULL_FAULTS)[:_PULL_FAULTS]
    weights = np.exp((cosines[nearest] - cosines.max()) / _PULL_TEMPERATURE)
    return unit(vector + _PULL * weights @ known[nearest] / weights.sum())


class EnglishEncoder:
    def __init__(self) -> None:
        self._graph = Graph(FOLDER)
        # What all short texts share, and would make any two words seem alike.
        self._common = np.load(FOLDER / "common.npy")

    def encode(self, phrase: Phrase) -> Vectors:
        mean, fault, judgements = self._graph.run(phrase)
        topic = unit(mean - (mean @ self._common) * self._common)
        return Vectors(topic, toward_known_faults(fault), judgements)


@cache
def english_encoder() -> EnglishEncoder:
    return EnglishEncoder()
