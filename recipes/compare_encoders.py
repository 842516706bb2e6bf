"""Which encoder should the default model have? One short run each, judged on development data.

Each trains for one epoch on a third of the open data, with no teacher. SemEval's training sets are
only scored. Finished runs are kept in results/encoders, and the table is printed from there.
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
from default_model import SETTINGS
from open_data import open_data

import arde
from arde.core.design import Design
from arde.core.files import write_text
from arde.corpora.benchmarks import load_examples
from arde.evaluation.scored import score_examples
from arde.models.building import new_model
from arde.papers.provenance import provenance
from arde.text.passages import split_examples
from arde.training.run import train_and_save

RESULTS = Path("results/encoders")
ENCODERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L12-v2",
    "intfloat/e5-small-v2",
)


def trial(encoder):
    public, written, dev = open_data()
    third = random.Random(1).sample(public + written, len(public + written) // 3)
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(), encoder)
    folder, made = Path("out/encoders", Path(encoder).name), provenance(model)
    record = train_and_save(model, third, dev, replace(SETTINGS, epochs=1), folder, {}).training
    scorer = arde.load(folder, threads=torch.get_num_threads()).scorer
    accuracy = {"open data": record["development"]["onnx_accuracy"]}
    for domain in ("restaurant", "laptop"):
        examples = split_examples(load_examples(f"{domain}:full-train"))
        accuracy[domain] = round(score_examples(scorer, examples).accuracy(0), 4)
    span_f1 = record["history"][-1]["span_f1"]
    return made | {"accuracy": accuracy, "span_f1": span_f1, "precision": record["precision"]}


def kept_trials(run, encoders, folder):
    """Yield each encoder's name and result, running only those that the folder lacks."""
    for encoder in encoders:
        path = folder / f"{Path(encoder).name}.json"
        if not path.exists():
            write_text(path, json.dumps(run(encoder), indent=1) + "\n")
        yield path.stem, json.loads(path.read_text())


def main(encoders):
    print("| | open data | restaurant | laptop | mean | span F1 | precision |")
    for name, result in kept_trials(trial, encoders or ENCODERS, RESULTS):
        accuracies = result["accuracy"].values()
        cells = [f"{100 * x:.1f}" for x in (*accuracies, fmean(accuracies), result["span_f1"])]
        print(f"| {name} | {' | '.join(cells)} | {result['precision']} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
