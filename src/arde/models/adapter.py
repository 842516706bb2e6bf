"""A model stored as its difference from a published encoder, small enough to ship."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import onnx
import torch
from safetensors.torch import save_file
from torch import Tensor

from arde.catalog.adapter import merged_weights
from arde.catalog.folder import ADAPTER, read_manifest, write_manifest
from arde.core.files import replacing
from arde.core.manifest import Manifest
from arde.core.published import GRAPH, write_pins
from arde.models.building import new_model
from arde.models.export import Export
from arde.models.model import Model


def write_adapter(folder: Path, manifest: Manifest, changes: Mapping[str, Tensor]) -> None:
    with replacing(folder) as scratch:
        scratch.mkdir()
        halved = {
            name: (value.half() if value.is_floating_point() else value).detach().cpu().contiguous()
            for name, value in changes.items()
        }
        save_file(halved, scratch / ADAPTER)
        write_manifest(scratch, manifest, [ADAPTER])
        write_graph_and_pins(scratch)


def write_graph_and_pins(folder: Path) -> None:
    """Add what lets an adapter be merged without PyTorch."""
    write_pins(folder, read_manifest(folder, [ADAPTER]).encoder)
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
