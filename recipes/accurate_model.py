"""Rebuild the adapter of the `accurate` model: `make accurate`."""

import logging
import tempfile
from pathlib import Path

import peft
import torch
from open_data import SOURCES, open_data

from arde.catalog.adapter import DOWN, UP
from arde.catalog.names import ACCURATE_MODEL
from arde.core.design import Design
from arde.core.files import BUNDLED
from arde.models.adapter import open_adapter, write_adapter
from arde.models.building import new_model
from arde.training.run import train_and_record
from arde.training.saving import save_model
from arde.training.settings import Augmentation, Recipe, Settings

ENCODER, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
CHECKPOINT = Path("out/accurate.checkpoint")
# No gradient passes through the three lowest layers, which saves an eighth of the time.
LORA = {"r": 16, "lora_alpha": 32, "layers_to_transform": list(range(3, 12))}
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=1,
    patience=1,
    batch_size=16,
    learning_rate=6e-4,
    tagging=True,
    augmentation=Augmentation(reversed=0.4, lists=0.12, empty=0.3),
)


def add_lora(network, **options):
    config = peft.LoraConfig(target_modules=["query", "key", "value", "dense"], **options)
    peft.inject_adapter_in_model(config, network.encoder)


def changes(network):
    """The heads and the low-rank factors, under names that need no peft to read."""
    found = {n: p for n, p in network.named_parameters() if not n.startswith("encoder.")}
    for name, layer in network.named_modules():
        if isinstance(layer, peft.tuners.lora.Linear):
            found[f"{name}.weight{UP}"] = layer.lora_B.default.weight * layer.scaling["default"]
            found[f"{name}.weight{DOWN}"] = layer.lora_A.default.weight
    return found


def main():
    public, written, dev = open_data()
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), ENCODER, revision=REVISION)
    add_lora(model.network, **LORA)
    # MAMS, which marks no opinion words, and the written sentences are hard enough to meet twice.
    mams = [e for e in public if e.targets and e.targets[0].opinions is None]
    train = public + mams + 2 * written
    train_and_record(model, train, dev, SETTINGS, CHECKPOINT, SOURCES | {"lora": LORA})
    with tempfile.TemporaryDirectory() as folder:
        # λ and confidence are fitted to the very model that a user's first run will build.
        write_adapter(Path(folder, "adapter"), model.manifest, changes(model.network))
        manifest = save_model(open_adapter(Path(folder, "adapter")), Path(folder, "model"), dev)
    write_adapter(BUNDLED / ACCURATE_MODEL, manifest, changes(model.network))
    CHECKPOINT.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
