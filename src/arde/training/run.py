"""A whole training run: fit, export, and record how the model was made."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from arde.analysis.analyzer import Analyzer
from arde.catalog.folder import check_destination
from arde.core.design import ContextView
from arde.core.errors import ArdeError
from arde.core.manifest import Manifest, Provenance
from arde.core.types import Example, Progress, count_labelled
from arde.models.model import Model
from arde.text.language import languages_of
from arde.training.loop import fit
from arde.training.own_labels import with_own_labels
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings, Wishes


def train_on_labels(
    model: Model,
    start: Analyzer | None,
    train: Sequence[Example],
    dev: Sequence[Example],
    wishes: Wishes,
    folder: Path,
    sources: Provenance,
    progress: Progress,
) -> Manifest:
    """Train on a user's labels and write the folder. `start` is the model that is continued."""
    saved, labels = model.manifest, count_labelled(train)
    if start and wishes.recipe is Recipe.ROBUST and saved.extraction_threshold is not None:
        train = with_own_labels(start.scorer, train, saved.finds_opinions)
    # With only some aspects marked, a tagger would learn that every word is one.
    tagging = saved.design.one_pass and any(example.exhaustive for example in train)
    if not tagging and not any(example.labelled for example in train):
        raise ArdeError(
            "The data names no aspect, so it can only teach a model that finds them already. "
            "Continue from the default model, with the robust recipe."
        )
    settings = wishes.settings(saved, start is not None, tagging, labels)
    sources = {**sources, "init": start and {"name": Path(start.model).name, **saved.training}}
    return train_and_save(model, train, dev, settings, folder, sources, progress)


def train_and_save(
    model: Model,
    train: Sequence[Example],
    dev: Sequence[Example],
    settings: Settings,
    folder: Path,
    sources: Provenance,
    progress: Progress = lambda done: None,
) -> Manifest:
    """Train and write a model folder, or continue a killed run. `sources` names the data."""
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
    sources: Provenance,
    progress: Progress = lambda done: None,
) -> None:
    """Train in place, and bring the model's manifest up to date."""
    history = fit(model, train, dev, settings, checkpoint, progress)
    taught_opinions = any(target.opinions for example in train for target in example.targets)
    threshold = history.best.get("threshold") or model.manifest.extraction_threshold or 0.5
    thresholds = model.manifest.clause_thresholds
    if not thresholds and any(example.clauses for example in train):
        thresholds = (0.5, 0.5, 0.5)
    known = model.manifest.languages or ()
    model.manifest = replace(
        model.manifest,
        extraction_threshold=threshold if settings.tagging else None,
        context=model.manifest.context if settings.tagging else ContextView.SENTENCE,
        finds_opinions=settings.tagging and (taught_opinions or model.manifest.finds_opinions),
        clause_thresholds=thresholds if settings.tagging else None,
        languages=tuple(dict.fromkeys(known + languages_of(e.text for e in train))) or None,
        training={
            **sources,
            "rows": count_labelled(train),
            **asdict(settings),
            "kept_epoch": history.best["epoch"],
            "history": [{k: round(v, 4) for k, v in epoch.items()} for epoch in history.epochs],
        },
    )
