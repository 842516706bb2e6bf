"""Making an ordinary model folder from an adapter and the published encoder that it changes."""

import logging
import shutil
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

from arde.catalog.folder import ADAPTER, TOKENIZER, WEIGHTS, read_manifest, write_manifest
from arde.core.manifest import Encoder
from arde.core.published import ENCODER_TOKENIZER, GRAPH, caching, published_weights, verified
from arde.core.types import Array
from arde.graphs.quantise import Precision, with_weights

log = logging.getLogger(__name__)

# A matrix W becomes W + up @ down, or W + steps * step, where the steps are small integers.
# A weight stored under its plain name replaces the old one.
UP, DOWN, STEPS, STEP = ".up", ".down", ".steps", ".step"


def merged_weights(adapter: Path, encoder: Encoder) -> dict[str, Array]:
    weights = published_weights(adapter, encoder)
    changes = {name: v.astype(np.float32) for name, v in load_file(adapter / ADAPTER).items()}
    for name, value in changes.items():
        base, dot, kind = name.rpartition(".")
        if dot + kind == UP:
            weights[base] = weights[base] + value @ changes[base + DOWN]
        elif dot + kind == STEPS:
            weights[base] = weights[base] + value * changes[base + STEP]
        elif dot + kind not in (DOWN, STEP):
            weights[name] = value
    return weights


def build_folder(adapter: Path, folder: Path) -> None:
    """Write the merged model, at the precision to which its λ and confidence were fitted."""
    manifest = read_manifest(adapter, [ADAPTER])
    log.warning("Fetching %s and building %s. This happens once.", manifest.encoder["name"], folder)
    tokenizer = verified(adapter, manifest.encoder, ENCODER_TOKENIZER)
    weights, precision = merged_weights(adapter, manifest.encoder), manifest.training["precision"]
    graph = with_weights(onnx.load(adapter / GRAPH), weights, Precision(precision))
    with caching(folder) as scratch:
        shutil.copyfile(tokenizer, scratch / TOKENIZER)
        onnx.save(graph, scratch / WEIGHTS)
        write_manifest(scratch, manifest)
