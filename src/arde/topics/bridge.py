"""Reading other languages into the English encoder's space, so that topics cross languages.

A multilingual encoder reads the phrase, and a linear map turns its vector into the one that the
English encoder would give a translation. English phrases never take the bridge.
"""

import shutil
from collections.abc import Set
from functools import cache
from pathlib import Path

import numpy as np

from arde.core import manifest
from arde.core.files import BUNDLED, cache_folder, sha256
from arde.core.types import Array
from arde.topics.encoder import ASPECT_WEIGHT, Encoder, Phrase, Reader, unit
from arde.topics.vocabulary import Scope, is_foreign

PACKAGED = BUNDLED / "bridge"
BRIDGE_REMEDY = "Run `arde models --fetch multilingual` here, so that they cross languages."
MAPS = "maps.npz"
PUBLISHED = manifest.Encoder(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    config={"model_type": "bert"},
)


def bridge_folder() -> Path:
    return cache_folder() / "models" / f"bridge-{sha256(PACKAGED / 'graph.onnx')[:12]}"


def build_bridge() -> None:
    """Write the multilingual encoder into the cache, unless it is there."""
    if bridge_folder().is_dir():
        return
    import onnx

    from arde.core.published import ENCODER_TOKENIZER, GRAPH, caching, published_weights, verified
    from arde.graphs.quantise import Precision, with_weights

    tokenizer = verified(PACKAGED, PUBLISHED, ENCODER_TOKENIZER)
    weights = published_weights(PACKAGED, PUBLISHED)
    graph = with_weights(onnx.load(PACKAGED / GRAPH), weights, Precision.INT8)
    with caching(bridge_folder()) as scratch:
        shutil.copyfile(tokenizer, scratch / ENCODER_TOKENIZER)
        onnx.save(graph, scratch / "model.onnx")


def features(reader: Reader, phrase: Phrase) -> Array:
    whole, aspect = reader.views(phrase)
    return unit(whole + ASPECT_WEIGHT * aspect)


class BridgedEncoder(Encoder):
    def __init__(self, foreign: Reader, packaged: Path = PACKAGED) -> None:
        super().__init__()
        self._foreign = foreign
        with np.load(packaged / MAPS) as maps:  # the last row of each is its bias
            self._across, self._scoping = (maps[k].astype(np.float32) for k in ("across", "scope"))

    def bridges(self, text: str) -> bool:
        return is_foreign(text)

    def vector(self, phrase: Phrase) -> Array:
        if not is_foreign(phrase.text):
            return super().vector(phrase)
        return unit(features(self._foreign, phrase) @ self._across[:-1] + self._across[-1])

    def scope(self, text: str, vector: Array, subjects: Set[str]) -> Scope:
        """The word lists that tell a verdict are English, so elsewhere a classifier copies them."""
        if not is_foreign(text):
            return super().scope(text, vector, subjects)
        return Scope(int((vector @ self._scoping[:-1] + self._scoping[-1]).argmax()))


@cache
def _bridged(folder: Path) -> Encoder:
    return BridgedEncoder(Reader(folder))


def bridged_encoder() -> Encoder | None:
    """Return the encoder for many languages, or None if `multilingual` has not been fetched."""
    folder = bridge_folder()
    return _bridged(folder) if folder.is_dir() else None
