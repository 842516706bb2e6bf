"""Making an ordinary model folder from an adapter and the published encoder that it changes."""

import json
import logging
import shutil
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

from arde.catalog.folder import ADAPTER, TOKENIZER, WEIGHTS, read_manifest, write_manifest
from arde.core.errors import ArdeError
from arde.core.files import replacing, sha256
from arde.core.manifest import Encoder
from arde.core.types import Array
from arde.graphs.quantise import Precision, with_weights

log = logging.getLogger(__name__)

# Beside the adapter: the network without its weights, and the checksums of the encoder's files.
GRAPH, PINS = "graph.onnx", "encoder.json"
ENCODER_WEIGHTS = "model.safetensors"
# A matrix W becomes W + up @ down. A weight stored under its plain name replaces the old one.
UP, DOWN = ".up", ".down"


def encoder_file(encoder: Encoder, name: str) -> Path:
    """Return a file of a local or a published encoder, downloading it if it is not cached."""
    if Path(encoder["name"]).is_dir():
        return Path(encoder["name"], name)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(encoder["name"], name, revision=encoder["revision"]))
    except Exception as error:  # noqa: BLE001  (the hub client and its transport have their own)
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise ArdeError(
            f"Could not download {name} of {encoder['name']}: {cause}. The first use needs a "
            "connection. Or run `arde models --fetch NAME` on another machine, copy the folder "
            "that it names, and give that as --model."
        ) from None


def _verified(adapter: Path, encoder: Encoder, name: str) -> Path:
    path = encoder_file(encoder, name)
    if sha256(path) != json.loads((adapter / PINS).read_bytes())[name]:
        raise ArdeError(
            f"{path.resolve()} does not match its pinned checksum. Delete it, and try again."
        )
    return path


def merged_weights(adapter: Path, encoder: Encoder) -> dict[str, Array]:
    prefix = f"{encoder['config']['model_type']}."  # of a checkpoint that has a head of its own
    published = load_file(_verified(adapter, encoder, ENCODER_WEIGHTS))
    weights = {f"encoder.{name.removeprefix(prefix)}": value for name, value in published.items()}
    changes = {name: v.astype(np.float32) for name, v in load_file(adapter / ADAPTER).items()}
    for name, value in changes.items():
        base = name.removesuffix(UP).removesuffix(DOWN)
        if name == base:
            weights[base] = value
        elif name.endswith(UP):
            weights[base] = weights[base] + value @ changes[base + DOWN]
    return weights


def build_folder(adapter: Path, folder: Path) -> None:
    """Write the merged model, at the precision to which its λ and confidence were fitted."""
    manifest = read_manifest(adapter, [ADAPTER])
    log.warning("Fetching %s and building %s. This happens once.", manifest.encoder["name"], folder)
    tokenizer = _verified(adapter, manifest.encoder, TOKENIZER)
    weights, precision = merged_weights(adapter, manifest.encoder), manifest.training["precision"]
    graph = with_weights(onnx.load(adapter / GRAPH), weights, Precision(precision))
    try:
        with replacing(folder) as scratch:
            scratch.mkdir()
            shutil.copyfile(tokenizer, scratch / TOKENIZER)
            onnx.save(graph, scratch / WEIGHTS)
            write_manifest(scratch, manifest)
    except OSError as error:
        raise ArdeError(
            f"Could not write {folder}: {error.strerror}. Point ARDE_CACHE at a folder with room."
        ) from None
