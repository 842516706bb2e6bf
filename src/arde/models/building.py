"""Making a model: fresh from a pretrained encoder, or back from a model folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from arde.catalog.folder import TOKENIZER, WEIGHTS, read_manifest
from arde.core.design import Design
from arde.core.errors import ArdeError
from arde.core.manifest import Encoder, Manifest
from arde.graphs.quantise import read_weights
from arde.models.model import Model
from arde.models.network import Network
from arde.models.transformer import StatePoolingNetwork, TaggingNetwork
from arde.scorers.hub import from_pretrained, token_limit
from arde.text.inputs import InputBuilder


def new_model(
    design: Design,
    encoder: str,
    revision: str | None = None,
    heads: Callable[[Any], Network] | None = None,
) -> Model:
    """Return an untrained model: `heads`, or the design's own, on a Hugging Face encoder."""
    tokenizer, module = pretrained(encoder, revision)
    about = Encoder(name=encoder, revision=revision, config=module.config.to_diff_dict())
    manifest = Manifest(design=design, max_tokens=token_limit(module.config), encoder=about)
    return assemble((heads or _own_heads(design))(module), tokenizer, manifest)


def _own_heads(design: Design) -> type[TaggingNetwork]:
    return StatePoolingNetwork if design.pools_states else TaggingNetwork


def empty_encoder(manifest: Manifest) -> Any:
    config = transformers.AutoConfig.for_model(**manifest.encoder["config"])
    return transformers.AutoModel.from_config(config, dtype=torch.float32)


def empty_network(manifest: Manifest) -> Network:
    return _own_heads(manifest.design)(empty_encoder(manifest))


def open_model(folder: Path, empty: Callable[[Manifest], Network] = empty_network) -> Model:
    """Rebuild the PyTorch model by dequantising the folder's ONNX weights. Needs no download."""
    manifest = read_manifest(folder)
    network, weights = empty(manifest), read_weights(folder / WEIGHTS)
    missing = [name for name, _ in network.named_parameters() if name not in weights]
    if manifest.clause_thresholds is None:  # format 1 has no such head
        missing = [name for name in missing if not name.startswith("clauses.")]
    if missing:
        raise ArdeError(
            f"{folder / WEIGHTS} has no weight {missing[0]}, which this version of transformers "
            "expects. Install the version that trained it; arde.json names it."
        )
    network.load_state_dict({k: torch.from_numpy(v) for k, v in weights.items()}, strict=False)
    return assemble(network, Tokenizer.from_file(str(folder / TOKENIZER)), manifest)


def pretrained(encoder: str, revision: str | None = None) -> tuple[Tokenizer, Any]:
    module = from_pretrained("AutoModel", encoder, revision=revision, dtype=torch.float32)
    wrapper = from_pretrained("AutoTokenizer", encoder, revision=revision)
    tokenizer = getattr(wrapper, "backend_tokenizer", None)
    if tokenizer is None or module.config.is_encoder_decoder:
        raise ArdeError(
            f"{encoder!r} is not a text encoder with a fast tokenizer. "
            "Choose one such as FacebookAI/roberta-base."
        )
    return tokenizer, module


def assemble(network: Network, tokenizer: Tokenizer, manifest: Manifest) -> Model:
    inputs = InputBuilder(tokenizer, manifest.design, manifest.max_tokens)
    return Model(network.eval(), inputs, manifest)
