"""A model stored as its difference from a published encoder, small enough to ship."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from arde.catalog.folder import ADAPTER, read_manifest, write_manifest
from arde.core.errors import ArdeError
from arde.core.files import replacing
from arde.core.manifest import Manifest
from arde.models.building import new_model
from arde.models.export import Export
from arde.models.model import Model
from arde.models.quantise import Precision

log = logging.getLogger(__name__)

# A matrix W becomes W + up @ down. A weight stored under its plain name replaces the old one.
UP, DOWN = ".up", ".down"


def write_adapter(folder: Path, manifest: Manifest, changes: Mapping[str, Tensor]) -> None:
    with replacing(folder) as scratch:
        scratch.mkdir()
        halved = {name: value.detach().cpu().half().contiguous() for name, value in changes.items()}
        save_file(halved, scratch / ADAPTER)
        write_manifest(scratch, manifest, [ADAPTER])


@torch.no_grad()
def open_adapter(folder: Path) -> Model:
    """Fetch the encoder at its pinned revision, and merge the adapter into it."""
    manifest = read_manifest(folder, [ADAPTER])
    about = manifest.encoder
    with torch.random.fork_rng(devices=[]):  # new heads draw random numbers, which are the caller's
        model = new_model(manifest.design, about["name"], revision=about["revision"])
    weights = dict(model.network.named_parameters())
    changes = {name: value.float() for name, value in load_file(folder / ADAPTER).items()}
    for name, value in changes.items():
        base = name.removesuffix(UP).removesuffix(DOWN)
        if base not in weights:
            raise ArdeError(
                f"{about['name']} has no weight {base} in this version of transformers. "
                f"Install the version that {folder}'s arde.json names."
            )
        if name == base:
            weights[base].copy_(value)
        elif name.endswith(UP):
            weights[base].add_(value @ changes[base + DOWN])
    return replace(model, manifest=manifest)


def build_folder(adapter: Path, folder: Path) -> None:
    """Make an ordinary model folder, at the precision to which λ and confidence were fitted."""
    log.warning("Fetching this model's encoder and building %s. This happens once.", folder)
    model = open_adapter(adapter)
    export = Export(model)
    try:
        with replacing(folder) as scratch:
            scratch.mkdir()
            export.write(scratch, Precision(model.manifest.training["precision"]))
            write_manifest(scratch, model.manifest)
    except OSError as error:
        raise ArdeError(
            f"Could not write {folder}: {error.strerror}. Point ARDE_CACHE at a folder with room."
        ) from None
