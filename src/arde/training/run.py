"""A whole training run: fit, export, and record how the model was made."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from arde.design import ContextView
from arde.io.manifest import Manifest, check_destination
from arde.models.model import Model
from arde.training.loop import fit
from arde.training.saving import save_model
from arde.training.settings import Settings
from arde.types import Example, Progress, count_labelled


def train_and_save(
    model: Model,
    train: Sequence[Example],
    dev: Sequence[Example],
    settings: Settings,
    folder: Path,
    sources: dict[str, Any],
    progress: Progress = lambda done: None,
) -> Manifest:
    """`sources` names the data, for the manifest. Calling this again continues a killed run."""
    check_destination(folder)
    checkpoint = folder.resolve().with_name(folder.resolve().name + ".checkpoint")
    train_and_record(model, train, dev, settings, checkpoint, sources, progress)
    manifest = save_model(model, folder, dev)
    checkpoint.unlink()
    return manifest


def train_and_record(
    model: Model,
    train: Sequence[Example],
    dev: Sequence[Example],
    settings: Settings,
    checkpoint: Path,
    sources: dict[str, Any],
    progress: Progress = lambda done: None,
) -> None:
    """Train in place, and bring the model's manifest up to date."""
    history = fit(model, train, dev, settings, checkpoint, progress)
    taught_opinions = any(target.opinions for example in train for target in example.targets)
    threshold = history.best.get("threshold") or model.manifest.extraction_threshold or 0.5
    model.manifest = replace(
        model.manifest,
        extraction_threshold=threshold if settings.tagging else None,
        context=model.manifest.context if settings.tagging else ContextView.SENTENCE,
        finds_opinions=settings.tagging and (taught_opinions or model.manifest.finds_opinions),
        training={
            **sources,
            "rows": count_labelled(train),
            **asdict(settings),
            "kept_epoch": history.best["epoch"],
            "history": [{k: round(v, 4) for k, v in epoch.items()} for epoch in history.epochs],
        },
    )
