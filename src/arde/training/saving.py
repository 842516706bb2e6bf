"""From a trained network to a model folder that runs without PyTorch."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from arde.calibration import MIN_ROWS
from arde.errors import ArdeError
from arde.evaluation.scored import Scored, score_examples
from arde.files import replacing
from arde.io.manifest import TOKENIZER, WEIGHTS, Manifest, check_destination, write_manifest
from arde.models.graph import sample_inputs, trace, without_vocabulary
from arde.models.model import Model
from arde.models.network import Network
from arde.models.quantise import Precision, with_weights
from arde.scorers.onnx import OnnxScorer, open_session
from arde.types import Array, Example

log = logging.getLogger(__name__)

MAX_LOSS = 0.005


def save_model(model: Model, folder: Path, dev: Sequence[Example]) -> Manifest:
    """Export at the fastest precision that keeps the accuracy, then fit λ and confidence to it."""
    check_destination(folder)
    reference = score_examples(model, dev)
    model.network.cpu()
    traced, weights = _checked_trace(without_vocabulary(model.network)), _weights(model.network)
    continued = bool(model.manifest.training.get("init"))
    with replacing(folder) as scratch:
        scratch.mkdir()
        model.inputs.tokenizer.save(str(scratch / TOKENIZER), pretty=False)
        for precision in Precision:
            onnx.save(with_weights(traced, weights, precision, continued), scratch / WEIGHTS)
            exported = score_examples(OnnxScorer(scratch, model.manifest), dev)
            loss = reference.accuracy(0) - exported.accuracy(0)
            if loss <= max(MAX_LOSS, 1.5 / len(exported.gold)):  # one row is always allowed
                break
            log.info("%s loses %.1f points, so trying a higher precision.", precision, 100 * loss)
        # A λ that mends one of a handful of rows is as likely to do harm elsewhere.
        lambda_ = (
            exported.best_lambda() if len(exported.gold) >= MIN_ROWS else model.manifest.lambda_
        )
        manifest = replace(
            model.manifest,
            lambda_=lambda_,
            calibration=exported.calibration(lambda_),
            training=model.manifest.training | _record(precision, reference, exported, lambda_),
        )
        write_manifest(scratch, manifest)
    return manifest


def _weights(network: Network) -> dict[str, Array]:
    return {name: value.numpy() for name, value in network.state_dict().items()}


def _checked_trace(network: Network) -> onnx.ModelProto:
    """A trace can bake in its sample's length, so compare the two on another."""
    inputs = sample_inputs(network, 13)
    with torch.no_grad():
        expected = network.single(*inputs)[0].numpy()
    try:
        traced = trace(network)
        graph = with_weights(traced, _weights(network), Precision.FLOAT32)
        session = open_session(graph.SerializeToString())
        given = dict(zip(network.graph_inputs, inputs, strict=True))
        actual = session.run(None, {i.name: given[i.name].numpy() for i in session.get_inputs()})[0]
        np.testing.assert_allclose(actual, expected, atol=2e-3, rtol=1e-3)
    except Exception as error:  # noqa: BLE001  (the two libraries' errors share no narrower base)
        cause = " ".join(str(error).split())[:200]
        raise ArdeError(
            f"This encoder does not export to ONNX faithfully ({cause}). Choose another --encoder."
        ) from None
    return traced


def _record(
    precision: Precision, reference: Scored, exported: Scored, lambda_: float
) -> dict[str, Any]:
    return {
        "precision": precision,
        "development": {
            "rows": len(reference.gold),
            "pytorch_accuracy": round(reference.accuracy(0), 4),
            "onnx_accuracy": round(exported.accuracy(0), 4),
            "onnx_accuracy_with_arde": round(exported.accuracy(lambda_), 4),
        },
        "versions": {name: version(name) for name in ("arde", "torch", "transformers")},
    }
