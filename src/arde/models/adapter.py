"""A model stored as its difference from a published encoder, small enough to ship."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import onnx
import torch
from safetensors.torch import save_file
from torch import Tensor

from arde.catalog.adapter import ENCODER_WEIGHTS, GRAPH, PINS, encoder_file, merged_weights
from arde.catalog.folder import ADAPTER, TOKENIZER, read_manifest, write_manifest
from arde.core.files import replacing, sha256
from arde.core.manifest import Manifest
from arde.models.building import new_model
from arde.models.export import Export
from arde.models.model import Model


def write_adapter(folder: Path, manifest: Manifest, changes: Mapping[str, Tensor]) -> None:
    with replacing(folder) as scratch:
        scratch.mkdir()
        halved = {name: value.detach().cpu().half().contiguous() for name, value in changes.items()}
        save_file(halved, scratch / ADAPTER)
        write_manifest(scratch, manifest, [ADAPTER])
        write_graph_and_pins(scratch)


def write_graph_and_pins(folder: Path) -> None:
    """Add what lets an adapter be merged without PyTorch."""
    encoder = read_manifest(folder, [ADAPTER]).encoder
    pins = {name: sha256(encoder_file(encoder, name)) for name in (ENCODER_WEIGHTS, TOKENIZER)}
    (folder / PINS).write_text(json.dumps(pins, indent=2) + "\n")
    onnx.save(Export(open_adapter(folder)).traced, folder / GRAPH)


def open_adapter(folder: Path) -> Model:
    """Return the merged model in PyTorch."""
    manifest = read_manifest(folder, [ADAPTER])
    about = manifest.encoder
    with torch.random.fork_rng(devices=[]):  # new heads draw random numbers, which are the caller's
        model = new_model(manifest.design, about["name"], revision=about["revision"])
    weights = {name: torch.from_numpy(v) for name, v in merged_weights(folder, about).items()}
    model.network.load_state_dict(weights, strict=False)
    return replace(model, manifest=manifest)
