"""Rebuild the bundled model: `make model`. With --output it is written elsewhere."""

import argparse
import logging
import subprocess
import tarfile
import tempfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import torch
from clause_thresholds import choose_thresholds
from distillation import aspect_words, with_teacher
from emoji_words import add_emoji
from open_data import AUGMENTATION, FINDING_SOURCES, findings_data, finishing_data

import arde
from arde.catalog.names import DEFAULT_MODEL, model_folder
from arde.models.building import open_model
from arde.training.run import train_and_record, train_and_save
from arde.training.settings import Recipe, Settings

# The first release's default, e5-small-v2 distilled from `accurate`. Its recipe is in that commit.
START = "eb03cb0:src/arde/bundled/default"
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=2,
    patience=2,
    batch_size=48,
    learning_rate=2e-4,
    tagging=True,
    keep_last=True,
    augmentation=AUGMENTATION,
)
FINISHING = replace(
    SETTINGS, epochs=1, learning_rate=6e-5, augmentation=replace(AUGMENTATION, typos=0.4)
)
CHECKPOINT = Path("out/default.checkpoint")


def finish(model, train, dev, output):
    sources = FINDING_SOURCES | {"start": START, "main_training": model.manifest.training}
    train_and_save(model, finishing_data(train), dev, FINISHING, output, sources)
    choose_thresholds(output)


def main(output):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", START])
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        torch.manual_seed(SETTINGS.seed)
        model, teacher = open_model(Path(folder)), arde.load(folder).scorer
    add_emoji(model)
    train, dev = findings_data(lambda some, every: with_teacher(teacher, some, aspect_words(every)))
    train_and_record(model, train, dev, SETTINGS, CHECKPOINT, {})
    finish(model, train, dev, output)
    CHECKPOINT.unlink()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=model_folder(DEFAULT_MODEL))
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main(**vars(parser.parse_args()))
