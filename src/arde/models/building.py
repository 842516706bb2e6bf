"""Making a model: fresh from a pretrained encoder or word vectors, or back from a model folder."""

from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, processors

from arde.design import Architecture, Design
from arde.errors import ArdeError
from arde.io.manifest import TOKENIZER, WEIGHTS, Manifest, read_manifest
from arde.models.model import Model
from arde.models.network import Network
from arde.models.quantise import read_weights
from arde.models.recurrent import RECURRENT
from arde.models.transformer import MaxPoolNetwork, TaggingNetwork
from arde.models.vectors import WordVectors, read_vectors
from arde.scorers.hub import from_pretrained, token_limit
from arde.text.inputs import InputBuilder

RECURRENT_UNITS = 300
_RECURRENT_MAX_TOKENS = 4096


def new_model(
    design: Design, encoder: str, vectors: Path | None = None, revision: str | None = None
) -> Model:
    if design.architecture.recurrent:
        words = read_vectors(vectors) if vectors else _input_embeddings(encoder)
        table = torch.from_numpy(words.table)
        network = RECURRENT[design.architecture](table, RECURRENT_UNITS, design.position_bias)
        about = {
            "name": vectors.name if vectors else encoder,
            "shape": list(table.shape),
            "units": RECURRENT_UNITS,
        }
        manifest = Manifest(design=design, max_tokens=_RECURRENT_MAX_TOKENS, encoder=about)
        return _assemble(network, words.tokenizer, manifest)
    tokenizer, module = _pretrained(encoder, revision)
    about = {"name": encoder, "revision": revision, "config": module.config.to_diff_dict()}
    manifest = Manifest(design=design, max_tokens=token_limit(module.config), encoder=about)
    return _assemble(_on_encoder(module, design), tokenizer, manifest)


def open_model(folder: Path) -> Model:
    """Rebuild the PyTorch model by dequantising the folder's ONNX weights. Needs no download."""
    manifest = read_manifest(folder)
    design, about = manifest.design, manifest.encoder
    network: Network
    if design.architecture.recurrent:
        table = torch.zeros(about["shape"])
        network = RECURRENT[design.architecture](table, about["units"], design.position_bias)
    else:
        config = transformers.AutoConfig.for_model(**about["config"])
        network = _on_encoder(
            transformers.AutoModel.from_config(config, dtype=torch.float32), design
        )
    weights = read_weights(folder / WEIGHTS)
    if missing := [name for name, _ in network.named_parameters() if name not in weights]:
        raise ArdeError(
            f"{folder / WEIGHTS} has no weight {missing[0]}, which this version of transformers "
            "expects. Install the version that trained it; arde.json names it."
        )
    network.load_state_dict({k: torch.from_numpy(v) for k, v in weights.items()}, strict=False)
    return _assemble(network, Tokenizer.from_file(str(folder / TOKENIZER)), manifest)


def _pretrained(encoder: str, revision: str | None = None) -> tuple[Tokenizer, Any]:
    module = from_pretrained("AutoModel", encoder, revision=revision, dtype=torch.float32)
    wrapper = from_pretrained("AutoTokenizer", encoder, revision=revision)
    tokenizer = getattr(wrapper, "backend_tokenizer", None)
    if tokenizer is None or module.config.is_encoder_decoder:
        raise ArdeError(
            f"{encoder!r} is not a text encoder with a fast tokenizer. "
            "Choose one such as FacebookAI/roberta-base."
        )
    return tokenizer, module


def _input_embeddings(encoder: str) -> WordVectors:
    tokenizer, module = _pretrained(encoder)
    tokenizer.post_processor = processors.TemplateProcessing(single="$A")  # no [CLS] or [SEP]
    table = module.get_input_embeddings().weight.detach()
    # Encoders normalise these tiny vectors themselves; an LSTM wants them on GloVe's scale.
    return WordVectors(tokenizer, (table * 0.4 / table.std()).numpy())


def _on_encoder(encoder: Any, design: Design) -> Network:
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None  # never read, so neither trained nor exported
    if design.architecture is Architecture.MAX_POOL:
        return MaxPoolNetwork(encoder, design.position_bias)
    return TaggingNetwork(encoder)


def _assemble(network: Network, tokenizer: Tokenizer, manifest: Manifest) -> Model:
    inputs = InputBuilder(tokenizer, manifest.design, manifest.max_tokens)
    return Model(network.eval(), inputs, manifest)
