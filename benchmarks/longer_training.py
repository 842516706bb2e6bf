"""How much of a baseline's gap to the ARDE paper lies in how long it trains and how it is chosen.

RoBERTa averaged trains on all of Laptop's training set, for six epochs, and is scored
on the test set after every epoch. Picking the best of those is an oracle, as in a paper with no
development set. Nothing here chooses a setting for any other run.
"""

import json
import logging
from dataclasses import asdict, replace
from pathlib import Path

import torch

from arde.core.files import write_text
from arde.corpora.benchmarks import load_examples
from arde.models.building import new_model
from arde.papers.grids import Paper, Run
from arde.training.loop import fit

RUN = Run(Paper.ARDE, "roberta", "averaged", "laptop", 1)
RESULT = Path("results/longer_training.json")


def main():
    settings = replace(RUN.settings, keep_last=False)
    torch.manual_seed(RUN.seed)
    model, checkpoint = new_model(RUN.design, RUN.encoder), RESULT.with_suffix(".checkpoint")
    train, test = load_examples("laptop:full-train"), load_examples("laptop:test")
    history = fit(model, train, test, settings, checkpoint)
    accuracies = [round(epoch["accuracy"], 4) for epoch in history.epochs]
    result = asdict(RUN) | {"settings": asdict(settings), "test_accuracy_by_epoch": accuracies}
    write_text(RESULT, json.dumps(result, indent=1) + "\n")
    checkpoint.unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger("arde").setLevel(logging.INFO)
    main()
