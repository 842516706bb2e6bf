"""Train the adapter of the `accurate` model on the whole mix: `make accurate`."""

import logging
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import default_model
import torch
from clause_thresholds import choose_thresholds
from frozen_products import quicken_frozen
from low_rank import adapt, changes
from open_data import AUGMENTATION, FINDING_SOURCES, findings_data

from arde.catalog.folder import ADAPTER, read_manifest, write_manifest
from arde.catalog.names import ACCURATE_MODEL
from arde.core.design import Design
from arde.core.files import BUNDLED
from arde.models.adapter import open_adapter, write_adapter
from arde.models.building import new_model
from arde.training.run import train_and_record
from arde.training.saving import save_model

ENCODER, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
RANK, NEUTRAL_LOWERED = 24, 0.9
CHECKPOINT = Path("out/accurate.checkpoint")
SETTINGS = replace(
    default_model.SETTINGS,
    epochs=3,
    batch_size=32,
    learning_rate=6e-4,
    augmentation=replace(AUGMENTATION, typos=0.25),
)


def starting_model(encoder=ENCODER, revision=REVISION):
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), encoder, revision=revision)
    adapt(model.network.encoder, RANK)
    quicken_frozen(model.network.encoder)
    return default_model.without_dropout(model)


def write_fitted(output, manifest, changed, dev):
    with tempfile.TemporaryDirectory() as folder:
        # λ, confidence and thresholds are fitted to the very model that a first run will build.
        adapter, merged = Path(folder, "adapter"), Path(folder, "model")
        write_adapter(adapter, manifest, changed)
        save_model(open_adapter(adapter), merged, dev)
        choose_thresholds(merged)
        write_manifest(adapter, read_manifest(merged), [ADAPTER])
        shutil.copytree(adapter, output, dirs_exist_ok=True)


def main():
    model, (train, dev) = starting_model(), findings_data()
    train_and_record(model, train, dev[::2], SETTINGS, CHECKPOINT, FINDING_SOURCES)
    default_model.lower_neutral(model, NEUTRAL_LOWERED)
    write_fitted(BUNDLED / ACCURATE_MODEL, model.manifest, changes(model.network), dev)
    CHECKPOINT.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
