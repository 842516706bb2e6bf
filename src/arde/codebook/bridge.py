"""Reading other languages into the English encoder's spaces, so that a codebook crosses languages.

A multilingual encoder reads the phrase, and small fitted maps turn its vector into what the English
encoder would give a translation. A phrase whose words look English does not take the bridge.
"""

import shutil
from collections.abc import Sequence
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from arde.codebook.encoder import (
    WIDTH,
    Encoder,
    Graph,
    Vectors,
    english_encoder,
    toward_known_faults,
    unit,
)
from arde.codebook.english import is_foreign
from arde.codebook.segments import Phrase
from arde.core import manifest
from arde.core.files import BUNDLED, cache_folder, sha256
from arde.core.published import ENCODER_TOKENIZER, GRAPH, caching, published_weights, verified
from arde.core.types import Array

PACKAGED = BUNDLED / "bridge"
MAPS = "maps.npz"
PUBLISHED = manifest.Encoder(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    config={"model_type": "bert"},
)


def bridge_folder() -> Path:
    return cache_folder() / "models" / f"bridge-{sha256(PACKAGED / GRAPH)[:12]}"


def build_bridge() -> Path:
    """Return the multilingual encoder's folder, which is written into the cache if missing."""
    folder = bridge_folder()
    if folder.is_dir():
        return folder
    import onnx

    from arde.graphs.quantise import Precision, with_weights

    tokenizer = verified(PACKAGED, PUBLISHED, ENCODER_TOKENIZER)
    weights = published_weights(PACKAGED, PUBLISHED)
    graph = with_weights(onnx.load(PACKAGED / GRAPH), weights, Precision.INT8)
    with caching(folder) as scratch:
        shutil.copyfile(tokenizer, scratch / ENCODER_TOKENIZER)
        onnx.save(graph, scratch / "model.onnx")
    return folder


def affine(vectors: Array, matrix: Array) -> Array:
    """The matrix's last row is its bias. BLAS would order a row's sums by the number of rows."""
    return np.asarray(np.einsum("pi,io->po", vectors, matrix[:-1]) + matrix[-1])


class BridgedEncoder:
    def __init__(self, foreign: Graph) -> None:
        self._foreign = foreign
        with np.load(PACKAGED / MAPS) as maps:
            self._maps = {name: maps[name].astype(np.float32) for name in maps}

    def open(self) -> Graph:
        return english_encoder().open()

    def encode(self, phrases: Sequence[Phrase]) -> Vectors:
        foreign = np.array([is_foreign(phrase.text) for phrase in phrases])
        found = Vectors(*(np.empty((len(phrases), n), np.float32) for n in (WIDTH, WIDTH, 3)))
        for chosen, encode in ((foreign, self._bridged), (~foreign, english_encoder().encode)):
            if chosen.any():
                for whole, part in zip(found, encode(list(compress(phrases, chosen))), strict=True):
                    whole[chosen] = part
        return found

    def _bridged(self, phrases: Sequence[Phrase]) -> Vectors:
        [read], maps = self._foreign.run(phrases), self._maps
        hidden = np.hstack([read, np.maximum(affine(read, maps["hidden"]), 0)])
        return Vectors(
            topic=unit(affine(read, maps["topic"])),
            fault=toward_known_faults(unit(affine(hidden, maps["fault"]))),
            judgements=(1 + np.tanh(affine(hidden, maps["judgements"]) / 2)) / 2,
        )


@cache
def _bridged(folder: Path) -> Encoder:
    return BridgedEncoder(Graph(folder))


def encoder_for(several_languages: bool) -> Encoder:
    """Return the encoder. A missing bridge is built or is an error, as it would change figures."""
    return _bridged(build_bridge()) if several_languages else english_encoder()
