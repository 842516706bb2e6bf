"""Train the bundled model from its published encoder, on labels and then from `accurate`."""

import argparse
import logging
import shutil
from dataclasses import replace
from pathlib import Path

import torch
from clause_thresholds import choose_thresholds
from emoji_words import add_emoji
from open_data import AUGMENTATION, FINDING_SOURCES, findings_data
from student_data import STUDENT_SOURCES, taught_data

from arde.catalog.names import DEFAULT_MODEL, model_folder
from arde.core.design import Design
from arde.core.types import LABELS, Sentiment
from arde.models.building import new_model, open_model
from arde.training.run import train_and_record, train_and_save
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings

ENCODER, REVISION = "intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52"
UNTAUGHT, CHECKPOINT = Path("out/default-untaught"), Path("out/default.checkpoint")
NEUTRAL_LOWERED = 0.3
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=4,
    patience=4,
    batch_size=40,
    learning_rate=1.8e-4,
    tagging=True,
    keep_last=True,
    augmentation=AUGMENTATION,
)
# The teacher reads clean text, so slips teach the student to answer as if there were none.
TAUGHT_SETTINGS = replace(
    SETTINGS,
    epochs=3,
    learning_rate=1.3e-4,
    augmentation=replace(AUGMENTATION, joined=0.45, reversed=0.5, typos=0.45),
)


def without_dropout(model):
    """Dropout takes an eighth of the time, and a few epochs of varied text hardly need it."""
    for layer in model.network.encoder.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0.0
    return model


@torch.no_grad()
def lower_neutral(model, by):
    """Lower neutral's logit. The mix holds far more plain mentions than reviews' labels do."""
    model.network.sentiment.bias[LABELS.index(Sentiment.NEUTRAL)] -= by
    model.manifest = replace(model.manifest, training=model.manifest.training | {"neutral": -by})


def starting_model():
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), ENCODER, revision=REVISION)
    add_emoji(model)
    return without_dropout(model)


def learn_from_labels(output):
    model, (train, dev) = starting_model(), findings_data()
    train_and_save(model, train, dev, SETTINGS, output, FINDING_SOURCES)


def learn_from_teacher(model, train, dev, progress=lambda done: None):
    sources = STUDENT_SOURCES | {"start": f"{SETTINGS.epochs} epochs on the labels"}
    train_and_record(model, train, dev[::2], TAUGHT_SETTINGS, CHECKPOINT, sources, progress)


def write(model, dev, output):
    lower_neutral(model, NEUTRAL_LOWERED)
    save_model(model, output, dev)
    choose_thresholds(output)


def main(output):
    if not UNTAUGHT.exists():
        learn_from_labels(UNTAUGHT)
    model, (train, dev) = without_dropout(open_model(UNTAUGHT)), taught_data()
    learn_from_teacher(model, train, dev)
    write(model, dev, output)
    CHECKPOINT.unlink()
    shutil.rmtree(UNTAUGHT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=model_folder(DEFAULT_MODEL))
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main(**vars(parser.parse_args()))
