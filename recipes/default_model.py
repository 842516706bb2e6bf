"""Rebuild the bundled model: `make model`. The options train a candidate instead."""

import argparse
import logging
from pathlib import Path

import torch
from distillation import aspect_words, with_teacher
from open_data import SOURCES, open_data

import arde
from arde.catalog.names import ACCURATE_MODEL, DEFAULT_MODEL, model_folder
from arde.core.design import Design
from arde.models.building import new_model
from arde.training.run import train_and_save
from arde.training.settings import Augmentation, Recipe, Settings

ENCODER = "intfloat/e5-small-v2"  # the winner in compare_encoders.py
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=4,
    patience=4,
    batch_size=32,
    learning_rate=2e-4,
    tagging=True,
    augmentation=Augmentation(lists=0.25),  # the written sentences hold terse lists of their own
)


def main(encoder, teacher, output):
    public, written, dev = open_data()
    public = with_teacher(arde.load(teacher).scorer, public, aspect_words(public + written))
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), encoder)
    sources = SOURCES | {"teacher": model_folder(teacher).name}
    train_and_save(model, public + written, dev, SETTINGS, output, sources)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--teacher", default=ACCURATE_MODEL, help="the model to distil")
    parser.add_argument("--output", type=Path, default=model_folder(DEFAULT_MODEL))
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main(**vars(parser.parse_args()))
