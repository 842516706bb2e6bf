"""Rebuild the bundled model by distilling `accurate`: `make model`."""

import argparse
import logging
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import torch
from clause_thresholds import choose_thresholds
from student_data import STUDENT_SOURCES, taught_data

from arde.catalog.names import DEFAULT_MODEL, model_folder
from arde.models.building import open_model
from arde.training.development import assess
from arde.training.loop import halved
from arde.training.run import train_and_save
from arde.training.saving import save_model
from arde.training.settings import Augmentation, Recipe, Settings

# e5-small-v2 with tokens for emoji, after two epochs of the whole mix. That commit has its recipe.
START = "5a187b1:src/arde/bundled/default"
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=4,
    patience=4,
    batch_size=48,
    learning_rate=1.2e-4,
    tagging=True,
    keep_last=True,
    # The teacher reads clean text, so slips teach the student to answer as if there were none.
    augmentation=Augmentation(joined=0.35, reversed=0.3, lists=0.05, empty=0.6, typos=0.5),
)


def without_dropout(model):
    """Dropout takes an eighth of the time, and soft labels or few weights hardly need it."""
    for layer in model.network.encoder.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0.0
    return model


@contextmanager
def start_folder():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", START])
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def starting_model():
    with start_folder() as folder:
        return without_dropout(open_model(folder))


@torch.no_grad()
def write_halfway(model, dev, output):
    """Write the mean of the model and its start, which knows plain mentions better."""
    pairs = zip(model.network.parameters(), starting_model().network.parameters(), strict=True)
    for weight, start in pairs:
        weight.lerp_(start, 0.5)
    with halved(model):
        threshold = assess(model, dev, tagging=True)["threshold"]
    model.manifest = replace(model.manifest, extraction_threshold=threshold)
    save_model(model, output, dev)
    choose_thresholds(output)


def learn(train, dev, output, progress=lambda done: None):
    model, sources = starting_model(), STUDENT_SOURCES | {"start": START, "averaged": True}
    with tempfile.TemporaryDirectory() as folder:
        train_and_save(model, train, dev, SETTINGS, Path(folder, "model"), sources, progress)
        write_halfway(open_model(Path(folder, "model")), dev, output)


def main(output):
    learn(*taught_data(), output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=model_folder(DEFAULT_MODEL))
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main(**vars(parser.parse_args()))
