"""Train the changes that make the `multilingual` model: `make multilingual`."""

import logging
from dataclasses import replace
from pathlib import Path

import torch
from accurate_model import write_fitted
from default_model import NEUTRAL_LOWERED, TAUGHT_SETTINGS, lower_neutral
from multilingual_data import apart_from_m_absa, other_languages, translations
from parallel_sentences import LANGUAGES
from student_data import STUDENT_SOURCES, shipped_teacher, taught_data

from arde.catalog.adapter import STEP, STEPS
from arde.codebook.bridge import PUBLISHED
from arde.core.design import Design
from arde.core.files import BUNDLED
from arde.models.building import new_model
from arde.text.language import MULTILINGUAL_MODEL
from arde.training.run import train_and_record

CHECKPOINT = Path("out/multilingual.checkpoint")
SETTINGS = replace(TAUGHT_SETTINGS, epochs=5, patience=5, learning_rate=2e-4)
ENGLISH_SHARE = 0.5
_STEPS_A_DEVIATION = 3  # the rounding then has 1% of a change's variance, and it packs into 4 bits


def starting_model():
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), PUBLISHED["name"], revision=PUBLISHED["revision"])
    for name, layer in model.network.encoder.named_modules():
        if name.endswith("attention.self.dropout"):  # the costliest kind
            layer.p = 0.0
    return model


def learn(model, english, translated, english_dev, progress=lambda done: None):
    """Train in place, and return the development sentences."""
    train, dev = other_languages(translated)
    dev += english_dev[::3]
    data = (*STUDENT_SOURCES["data"], "m-absa's translations", "written in ten languages, 90%")
    sources = STUDENT_SOURCES | {"data": data}
    train += [replace(e, share=e.share * ENGLISH_SHARE) for e in apart_from_m_absa(english)]
    train_and_record(model, train, dev, SETTINGS, CHECKPOINT, sources, progress)
    model.manifest = replace(model.manifest, languages=LANGUAGES)
    return dev


@torch.no_grad()
def stepped_changes(network, start):
    """Return the small weights whole, and each matrix's change as a number of equal steps."""
    published, found = dict(start.named_parameters()), {}
    for name, weight in network.named_parameters():
        if weight.ndim == 1 or not name.startswith("encoder."):
            found[name] = weight
        elif (change := weight - published[name]).any():
            step = torch.maximum(change.std() / _STEPS_A_DEVIATION, change.abs().max() / 126).half()
            found[name + STEP] = step[None]
            found[name + STEPS] = (change / step.float()).round().to(torch.int8)
    return found


def write(model, dev, output):
    lower_neutral(model, NEUTRAL_LOWERED)
    changes = stepped_changes(model.network, starting_model().network)
    write_fitted(output, model.manifest, changes, dev)


def main():
    model, (taught, english_dev) = starting_model(), taught_data()
    translated = translations(shipped_teacher(), model)
    dev = learn(model, taught, translated, english_dev)
    write(model, dev, BUNDLED / MULTILINGUAL_MODEL)
    CHECKPOINT.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
