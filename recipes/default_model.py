"""Rebuild the bundled model: `make model`."""

import logging

import torch

from arde.design import Design
from arde.io.benchmarks import load_examples
from arde.io.manifest import DEFAULT_MODEL, model_folder
from arde.models.building import new_model
from arde.text.passages import split_examples
from arde.training.run import train_and_save
from arde.training.settings import DEFAULT_ENCODER, Recipe, Settings
from arde.training.splitting import without

TRAIN = ("mams:train", "dmaste:train")
DEV = ("mams:dev", "dmaste:dev")
# MAMS shares sentences with SemEval, whose terms bar it from shipped weights.
BARRED = (
    "restaurant:full-train",
    "restaurant:test",
    "laptop:full-train",
    "laptop:test",
    "mams:test",
)
SETTINGS = Settings(
    recipe=Recipe.ROBUST, epochs=4, patience=4, batch_size=32, learning_rate=2e-4, tagging=True
)


def main():
    barred = load_examples(*BARRED)
    barred += split_examples(barred)
    dev = without(split_examples(without(load_examples(*DEV), barred)), barred)
    train = without(split_examples(without(load_examples(*TRAIN), barred)), barred + dev)
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), DEFAULT_ENCODER)
    sources = {"data": TRAIN, "development_data": DEV}
    train_and_save(model, train, dev, SETTINGS, model_folder(DEFAULT_MODEL), sources)


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
