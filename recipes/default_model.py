"""Train the bundled model from its published encoder: `make model`."""

import argparse
import logging
from pathlib import Path

import torch
from clause_thresholds import choose_thresholds
from emoji_words import add_emoji
from open_data import AUGMENTATION, FINDING_SOURCES, findings_data

from arde.catalog.names import DEFAULT_MODEL, model_folder
from arde.core.design import Design
from arde.models.building import new_model
from arde.training.run import train_and_record
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings

ENCODER, REVISION = "intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52"
CHECKPOINT = Path("out/default.checkpoint")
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


def without_dropout(model):
    """Dropout takes an eighth of the time, and a few epochs of varied text hardly need it."""
    for layer in model.network.encoder.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0.0
    return model


def starting_model():
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), ENCODER, revision=REVISION)
    add_emoji(model)
    return without_dropout(model)


def main(output):
    model, (train, dev) = starting_model(), findings_data()
    train_and_record(model, train, dev[::2], SETTINGS, CHECKPOINT, FINDING_SOURCES)
    save_model(model, output, dev)
    choose_thresholds(output)
    CHECKPOINT.unlink()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=model_folder(DEFAULT_MODEL))
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main(**vars(parser.parse_args()))
