"""Which encoder should `accurate` have? One short run each, judged on development data.

Each trains as `accurate` does, for one epoch on a tenth of the mix.
"""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from accurate_model import ENCODER, SETTINGS, starting_model
from compare_encoders import kept_trials
from open_data import findings_data

from arde.papers.provenance import provenance
from arde.training.loop import fit

RESULTS = Path("results/teachers")
ENCODERS = ENCODER, "answerdotai/ModernBERT-base"


def trial(encoder):
    train, dev = findings_data()
    tenth = random.Random(1).sample(train, len(train) // 10)
    model = starting_model(encoder, revision=None)
    made = provenance(model)
    with tempfile.TemporaryDirectory() as folder:
        history = fit(model, tenth, dev[::2], replace(SETTINGS, epochs=1), Path(folder, "run"))
    return made | {name: round(value, 4) for name, value in history.best.items()}


def main(encoders):
    print("| | accuracy | span F1 | clause accuracy | seconds |")
    for name, result in kept_trials(trial, encoders or ENCODERS, RESULTS):
        cells = [f"{100 * result[key]:.1f}" for key in ("accuracy", "span_f1", "clause_accuracy")]
        print(f"| {name} | {' | '.join(cells)} | {result['seconds']:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
