"""What each part of the robust recipe adds, on MiniLM-L6 and development data alone.

Each variant trains on four fifths of both SemEval training sets. The other fifth is scored as it
is, joined in pairs, and with an opinion reversed. MAMS's validation set is the natural control.
Finished variants are kept in results/ablation, and the table is printed from there.
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch

from arde.analysis.loading import load_with_context
from arde.core.debias import LAMBDA_GRID
from arde.core.design import ContextView, Design, PositionBias
from arde.core.files import write_text
from arde.corpora.benchmarks import load_examples
from arde.evaluation.pipeline import score_given
from arde.models.building import new_model
from arde.papers.provenance import provenance
from arde.text.passages import split_examples
from arde.training.augment import join_some
from arde.training.reversal import Reverser
from arde.training.run import train_and_save
from arde.training.settings import DEFAULT_ENCODER, Augmentation, Recipe, Settings
from arde.training.splitting import without

RESULTS = Path("results/ablation")
SETTINGS = Settings(
    recipe=Recipe.ROBUST, epochs=3, patience=3, batch_size=32, learning_rate=2e-4, tagging=True
)
VARIANTS = {
    "plain": (Augmentation(joined=0, reversed=0, lists=0), PositionBias.NONE),
    "joined": (Augmentation(reversed=0, lists=0), PositionBias.NONE),
    "joined-reversed": (Augmentation(lists=0), PositionBias.NONE),
    "joined-reversed-lists": (Augmentation(), PositionBias.NONE),
    "joined-reversed-lists-position": (Augmentation(), PositionBias.WEIGHT),
}


def data():
    examples = split_examples(load_examples("laptop:full-train", "restaurant:full-train"))
    rng = random.Random(1)
    held_out = rng.sample(examples, len(examples) // 5)
    reverser = Reverser(held_out)
    sets = {
        "as written": held_out,
        "joined": without(join_some(held_out, rng, 320, share=1), held_out),
        "reversed": [made for e in held_out if (made := reverser.reverse(e, rng))],
        "MAMS": without(load_examples("mams:dev"), examples),
    }
    return without(examples, held_out), sets


def run(name, train, sets):
    augmentation, bias = VARIANTS[name]
    torch.manual_seed(SETTINGS.seed)
    model = new_model(Design(position_bias=bias), DEFAULT_ENCODER)
    settings = replace(SETTINGS, augmentation=augmentation)
    result = provenance(model)
    folder = Path("out/ablation", name)
    train_and_save(model, train, sets["as written"], settings, folder, {})
    for context in ContextView:
        analyzer = load_with_context(str(folder), context, torch.get_num_threads(), "cpu")
        scored = {key: score_given(analyzer, examples)[0] for key, examples in sets.items()}
        means = {x: fmean(rows.accuracy(x) for rows in scored.values()) for x in LAMBDA_GRID}
        best = max(means, key=means.get)
        result[context] = {"lambda": best, "mean": round(means[best], 4)}
    result["accuracy"] = {key: round(rows.accuracy(0), 4) for key, rows in scored.items()}
    result["rows"] = {key: len(rows.gold) for key, rows in scored.items()}
    write_text(RESULTS / f"{name}.json", json.dumps(result, indent=1) + "\n")


def show(name):
    result = json.loads((RESULTS / f"{name}.json").read_text())
    accuracies = list(result["accuracy"].values())
    cells = [f"{100 * value:.1f}" for value in (*accuracies, fmean(accuracies))]
    cells += [f"{100 * result[c]['mean']:.1f} at {result[c]['lambda']:g}" for c in ContextView]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(names):
    train, sets = data()
    print(f"| | {' | '.join([*sets, 'mean', *ContextView])} |")
    for name in names or VARIANTS:
        if not (RESULTS / f"{name}.json").exists():
            run(name, train, sets)
        show(name)


if __name__ == "__main__":
    main(sys.argv[1:])
