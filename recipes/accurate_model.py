"""Train the adapter of the `accurate` model on the whole mix: `make accurate`."""

import logging
import random
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch
from clause_thresholds import choose_thresholds
from default_model import start_folder, without_dropout
from distillation import Teacher, aspect_words
from feedback_data import drawn
from frozen_products import quicken_frozen
from low_rank import adapt, changes, freeze_below
from open_data import AUGMENTATION, FINDING_SOURCES, findings_data, hard_reviews, open_data

from arde.catalog.folder import ADAPTER, read_manifest, write_manifest
from arde.catalog.names import ACCURATE_MODEL
from arde.core.design import Design
from arde.core.files import BUNDLED
from arde.models.adapter import open_adapter, write_adapter
from arde.models.building import new_model
from arde.training.run import train_and_record
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings

ENCODER, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
# Rank 16 in layers 3 to 11, after one epoch on the named aspects. Its recipe is in that commit.
START = "eb03cb0:src/arde/bundled/accurate/adapter.safetensors"
CHECKPOINT = Path("out/accurate.checkpoint")
SETTINGS = Settings(
    recipe=Recipe.ROBUST,
    epochs=4,
    patience=4,
    batch_size=32,
    learning_rate=6e-4,
    tagging=True,
    keep_last=True,
    augmentation=replace(AUGMENTATION, reversed=0.25, lists=0.1),
)
FINISHING = replace(SETTINGS, epochs=1, learning_rate=2.5e-4)
SEEN_SHARE = 0.65  # of the sentences that label named aspects alone, which the start knows


def starting_model():
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), ENCODER, revision=REVISION)
    adapt(model.network, safetensors.torch.load(subprocess.check_output(["git", "show", START])))
    quicken_frozen(model.network.encoder)
    return without_dropout(model)


def _thinned(example):
    seen = example.exhaustive and not any(clause.exact for clause in example.clauses)
    return replace(example, share=example.share * SEEN_SHARE) if seen else example


def learn(model, train, dev, report=lambda done: None):
    def progress(done):
        # Low layers settle first (Brock et al. 2017), and freezing them saves a seventh.
        freeze_below(model.network, 3 + int(7 * done))
        report(done)

    train = list(map(_thinned, train))
    sources = FINDING_SOURCES | {"start": START}
    train_and_record(model, train, dev[::2], SETTINGS, CHECKPOINT, sources, progress)


def finish(model, train, dev):
    """Teach plain mentions, which the mix nearly lacks outside restaurants, in a short epoch."""
    public, written, _ = open_data()
    with start_folder() as folder:
        earlier = Teacher(folder, aspect_words(public + written))
    products = random.Random(1).sample([e for e in public if e.clauses], 2000)
    plain = [
        replace(e, targets=e.targets + tuple(t for t in read.targets if t.tagged is False))
        for e, read in zip(products, earlier.label(products), strict=True)
    ]
    train = [*plain, *drawn(written, 0.45), *(replace(e, share=e.share / 10) for e in train)]
    freeze_below(model.network, 6)
    sources = FINDING_SOURCES | {"main_training": model.manifest.training}
    train_and_record(model, train, dev[::4], FINISHING, CHECKPOINT.with_suffix(".last"), sources)
    CHECKPOINT.with_suffix(".last").unlink()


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
    learn(model, train + hard_reviews(), dev)
    finish(model, train + hard_reviews(), dev)
    write_fitted(BUNDLED / ACCURATE_MODEL, model.manifest, changes(model.network), dev)
    CHECKPOINT.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
