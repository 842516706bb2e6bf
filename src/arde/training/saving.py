"""From a trained network to a model folder that runs without PyTorch."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from arde.catalog.folder import check_destination, write_manifest
from arde.catalog.opening import open_folder
from arde.core.calibration import MIN_ROWS
from arde.core.files import replacing
from arde.core.manifest import Manifest, Provenance
from arde.core.types import Example
from arde.evaluation.scored import Scored, score_examples
from arde.graphs.quantise import Precision
from arde.models.export import Export
from arde.models.model import Model
from arde.scorers.base import Scorer
from arde.training.augment import enlarge
from arde.training.settings import LambdaRule, Recipe

log = logging.getLogger(__name__)

MAX_LOSS = 0.005


def save_model(model: Model, folder: Path, dev: Sequence[Example]) -> Manifest:
    """Export at the fastest precision that keeps the accuracy, then fit λ and confidence to it."""
    check_destination(folder)
    reference = score_examples(model, dev)
    export = Export(model)
    continued = bool(model.manifest.training.get("init"))
    with replacing(folder) as scratch:
        scratch.mkdir()
        for precision in Precision:
            export.write(scratch, precision, continued)
            scorer = open_folder(scratch, model.manifest)
            exported = score_examples(scorer, dev)
            loss = reference.accuracy(0) - exported.accuracy(0)
            if loss <= max(MAX_LOSS, 1.5 / max(1, len(exported.gold))):  # one row is always allowed
                break
            log.info("%s loses %.1f points, so trying a higher precision.", precision, 100 * loss)
        lambda_ = _choose_lambda(scorer, exported, model)
        manifest = replace(
            model.manifest,
            lambda_=lambda_,
            calibration=exported.calibration(lambda_),
            training={
                **model.manifest.training,
                **_record(precision, reference, exported, lambda_),
            },
        )
        write_manifest(scratch, manifest)
    return manifest


def _choose_lambda(scorer: Scorer, dev: Scored, model: Model) -> float:
    """Return the λ to save. One that mends a row or two is as likely to do harm elsewhere."""
    training = model.manifest.training
    if len(dev.gold) < MIN_ROWS:
        return model.manifest.lambda_
    if training.get("lambda_rule") == LambdaRule.ENLARGED:
        fitting = [e for e in enlarge(dev.examples) if len(e.text.encode()) <= model.window_bytes]
        return score_examples(scorer, fitting).best_lambda()
    return dev.proven_lambda() if training.get("recipe") == Recipe.ROBUST else dev.best_lambda()


def _record(
    precision: Precision, reference: Scored, exported: Scored, lambda_: float
) -> Provenance:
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
