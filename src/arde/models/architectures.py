"""Making a model of any architecture: the product's own, or one of the position paper's six."""

from functools import partial
from pathlib import Path

import torch
from tokenizers import processors

from arde.core.design import Architecture, Design
from arde.core.manifest import Encoder, Manifest
from arde.models import building
from arde.models.max_pool import MaxPoolNetwork
from arde.models.model import Model
from arde.models.network import Network
from arde.models.recurrent import RECURRENT
from arde.models.vectors import WordVectors, read_vectors

RECURRENT_UNITS = 300
_RECURRENT_MAX_TOKENS = 4096


def new_model(design: Design, encoder: str, vectors: Path | None = None) -> Model:
    if design.architecture is Architecture.TRANSFORMER:
        return building.new_model(design, encoder)
    if design.architecture is Architecture.MAX_POOL:
        heads = partial(MaxPoolNetwork, bias=design.position_bias)
        return building.new_model(design, encoder, heads=heads)
    words = read_vectors(vectors) if vectors else _input_embeddings(encoder)
    table = torch.from_numpy(words.table)
    network = RECURRENT[design.architecture](table, RECURRENT_UNITS, design.position_bias)
    name = vectors.name if vectors else encoder
    about = Encoder(name=name, shape=list(table.shape), units=RECURRENT_UNITS)
    manifest = Manifest(design=design, max_tokens=_RECURRENT_MAX_TOKENS, encoder=about)
    return building.assemble(network, words.tokenizer, manifest)


def open_model(folder: Path) -> Model:
    return building.open_model(folder, _empty_network)


def _empty_network(manifest: Manifest) -> Network:
    design, about = manifest.design, manifest.encoder
    if design.architecture is Architecture.TRANSFORMER:
        return building.empty_network(manifest)
    if design.architecture is Architecture.MAX_POOL:
        return MaxPoolNetwork(building.empty_encoder(manifest), design.position_bias)
    table = torch.zeros(about["shape"])
    return RECURRENT[design.architecture](table, about["units"], design.position_bias)


def _input_embeddings(encoder: str) -> WordVectors:
    tokenizer, module = building.pretrained(encoder)
    tokenizer.post_processor = processors.TemplateProcessing(single="$A")  # no [CLS] or [SEP]
    table = module.get_input_embeddings().weight.detach()
    # Encoders normalise these tiny vectors themselves; an LSTM wants them on GloVe's scale.
    return WordVectors(tokenizer, (table * 0.4 / table.std()).numpy())
