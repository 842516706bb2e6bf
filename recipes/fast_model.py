"""Rebuild the `fast` model from the default one: `make fast`."""

import logging
import random
from dataclasses import replace
from pathlib import Path

import default_model
import torch
from default_model import without_dropout
from pruning import imitate, pruned
from student_data import STUDENT_SOURCES, taught_data

from arde.catalog.names import DEFAULT_MODEL, FAST_MODEL, model_folder
from arde.models.building import open_model
from arde.training.augment import augment
from arde.training.run import train_and_record

LAYERS, FEED_FORWARD = (0, 4, 8, 11), 1024
CHECKPOINT = Path("out/fast.checkpoint")
SETTINGS = replace(default_model.TAUGHT_SETTINGS, epochs=4, batch_size=32, learning_rate=3e-4)


def imitation(train, progress=lambda done, loss: None):
    """Return the pruned default, after one epoch of imitating the whole."""
    torch.manual_seed(SETTINGS.seed)
    whole, rng = open_model(model_folder(DEFAULT_MODEL)), random.Random(SETTINGS.seed)
    student = without_dropout(pruned(whole, LAYERS, FEED_FORWARD, rng.sample(train, 300)))
    examples = augment(train, rng, whole.window_bytes, SETTINGS.augmentation)
    imitate(student, whole, examples, progress)
    return student


def learn(student, train, dev, progress=lambda done: None):
    sources = STUDENT_SOURCES | {"start": DEFAULT_MODEL, "layers": LAYERS}
    train_and_record(student, train, dev[::2], SETTINGS, CHECKPOINT, sources, progress)


def main():
    train, dev = taught_data()
    student = imitation(train)
    learn(student, train, dev)
    default_model.write(student, dev, model_folder(FAST_MODEL))
    CHECKPOINT.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
