"""Train the adapter of the `accurate` model on the whole mix: `make accurate`."""

import logging
import tempfile
from pathlib import Path

import peft
import torch
from clause_thresholds import choose_thresholds
from open_data import AUGMENTATION, FINDING_SOURCES, findings_data, hard_reviews

from arde.catalog.adapter import DOWN, UP
from arde.catalog.folder import read_manifest
from arde.catalog.names import ACCURATE_MODEL
from arde.core.design import Design
from arde.core.files import BUNDLED
from arde.models.adapter import open_adapter, write_adapter
from arde.models.building import new_model
from arde.training.run import train_and_record
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings

ENCODER, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
CHECKPOINT = Path("out/accurate.checkpoint")
# No gradient passes through the three lowest layers, which saves an eighth of the time.
LORA = {"r": 16, "lora_alpha": 32, "layers_to_transform": list(range(3, 12))}
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=3,
    patience=3,
    batch_size=32,
    learning_rate=6e-4,
    tagging=True,
    keep_last=True,
    augmentation=AUGMENTATION,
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
    train, dev = findings_data()
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), ENCODER, revision=REVISION)
    add_lora(model.network, **LORA)
    sources = FINDING_SOURCES | {"lora": LORA}
    train_and_record(model, train + hard_reviews(), dev, SETTINGS, CHECKPOINT, sources)
    with tempfile.TemporaryDirectory() as folder:
        # λ, confidence and thresholds are fitted to the very model that a first run will build.
        adapter, merged = Path(folder, "adapter"), Path(folder, "model")
        write_adapter(adapter, model.manifest, changes(model.network))
        save_model(open_adapter(adapter), merged, dev)
        choose_thresholds(merged)
        manifest = read_manifest(merged)
    write_adapter(BUNDLED / ACCURATE_MODEL, manifest, changes(model.network))
    CHECKPOINT.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
