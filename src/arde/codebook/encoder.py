"""The clause encoder, which ships with the package and is the same whichever model finds opinions.

One pass gives two vectors: what a clause is about, and what it says is wrong.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np
from tokenizers import Tokenizer

from arde.codebook.names import FOLDER, bundled_names
from arde.codebook.segments import Phrase
from arde.core.errors import ArdeError
from arde.core.types import Array
from arde.scorers.session import CALL_TOKENS, equal_lengths, open_session, takes_several

WIDTH = 384
ASPECT_WEIGHT = 0.3  # so that two aspects of one clause can get different themes
_MAX_TOKENS = 512
_PULL, _PULL_TEMPERATURE, _PULL_FAULTS = 0.6, 0.04, 32
# Whole numbers in vectors this long multiply exactly in float32, whatever the order of the sums.
_WHOLE_LENGTH = 4000


class Judgement(IntEnum):
    """The columns of a phrase's judgements. Each is a chance."""

    STATES_FAULT = 0  # it says what is wrong or wanted, and is no story or plea
    IS_GENERAL = 1  # it is a verdict on the whole, such as "great app"
    READS_AS_NAME = 2  # it is worded like a line of a codebook


class Vectors(NamedTuple):
    """Each has a row for each phrase."""

    topic: Array
    fault: Array
    judgements: Array

    @property
    def states_fault(self) -> Array:
        return self.judgements[..., Judgement.STATES_FAULT]

    @property
    def is_general(self) -> Array:
        return self.judgements[..., Judgement.IS_GENERAL]

    @property
    def reads_as_name(self) -> Array:
        return self.judgements[..., Judgement.READS_AS_NAME]


class Encoder(Protocol):
    def open(self) -> object:
        """Load the weights now, and not on the thread that first encodes."""
        ...

    def encode(self, phrases: Sequence[Phrase]) -> Vectors:
        """Return a row for each of one or more phrases, which no other phrase changes."""
        ...


def unit(vectors: Array) -> Array:
    """Return the vectors along the last axis at length one. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


class Graph:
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
        self._call_tokens = CALL_TOKENS if takes_several(self._session) else 1

    def run(self, phrases: Sequence[Phrase]) -> list[Array]:
        """Return each phrase's mean state, leaning to the aspect's, and then any other outputs."""
        places = defaultdict(list)  # a clause is read once for all of its aspects
        for place, phrase in enumerate(phrases):
            places[phrase.text].append(place)
        texts, rows = list(places), {}
        tokens = [self._tokenizer.encode(text) for text in texts]
        ids = [own.ids[:_MAX_TOKENS] for own in tokens]
        for call in equal_lengths(enumerate(map(len, ids)), self._call_tokens):
            table = np.array([ids[index] for index in call], dtype=np.int64)
            outputs = self._session.run(None, {"ids": table, "type_ids": np.zeros_like(table)})
            for index, states, *others in zip(call, *outputs, strict=True):
                whole, offsets = states.sum(axis=0), tokens[index].offsets[:_MAX_TOKENS]
                for place in places[texts[index]]:
                    start, end = phrases[place].aspect
                    inside = [
                        token for token, (a, b) in enumerate(offsets) if a < end and start < b
                    ]
                    rows[place] = whole, states[inside].sum(axis=0), *others
        whole, aspect, *others = map(np.array, zip(*map(rows.get, range(len(rows))), strict=True))
        return [unit(unit(whole) + ASPECT_WEIGHT * unit(aspect)), *others]


@cache
def _known_faults() -> Array:
    return np.round(_WHOLE_LENGTH * bundled_names("faults").vectors)


def toward_known_faults(vectors: Array) -> Array:
    """Return unit fault vectors, each moved toward the nearest faults that the encoder learnt.

    That takes out much of what is only wording.
    """
    known = _known_faults()
    products = np.round(_WHOLE_LENGTH * vectors) @ known.T
    pulls = np.empty_like(vectors)
    for pull, own in zip(pulls, products, strict=True):
        nearest = np.argpartition(own, -_PULL_FAULTS)[-_PULL_FAULTS:]
        weights = np.exp((own[nearest] - own.max()) / (_PULL_TEMPERATURE * _WHOLE_LENGTH**2))
        pull[:] = np.einsum("f,fw->w", weights / weights.sum(), known[nearest]) / _WHOLE_LENGTH
    return unit(vectors + _PULL * pulls)


class EnglishEncoder:
    def __init__(self) -> None:
        self._graph: Graph | None = None  # opened when needed, as kept vectors may do
        self._opening = Lock()
        # What all short texts share, and would make any two words seem alike.
        self._common = np.load(FOLDER / "common.npy")

    def open(self) -> Graph:
        with self._opening:
            self._graph = self._graph or Graph(FOLDER)
            return self._graph

    def encode(self, phrases: Sequence[Phrase]) -> Vectors:
        mean, fault, judgements = self.open().run(phrases)
        topic = unit(mean - (mean * self._common).sum(axis=1, keepdims=True) * self._common)
        return Vectors(topic, toward_known_faults(fault), judgements)


@cache
def english_encoder() -> EnglishEncoder:
    return EnglishEncoder()
