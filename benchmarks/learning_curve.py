"""Accuracy on SemEval Laptop test after `arde train labels.csv` on a few of its training rows.

Further arguments go to `arde train`.
"""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import arde
from arde.corpora.benchmarks import load_examples
from arde.evaluation.pipeline import evaluate

SIZES = (50, 200, 1000)


def show(name, model, test):
    figures = evaluate(arde.load(model), test)
    shares = figures["accuracy"], figures["macro_f1"], figures["extraction"]["f1"]
    print(f"| {name} |", *(f"{100 * share:.1f} |" for share in shares), flush=True)


def main():
    test = load_examples("laptop:test")
    rows = [
        (example.text, example.text[t.start : t.end], t.sentiment, t.start)
        for example in load_examples("laptop:train")
        for t in example.labelled
    ]
    random.Random(1).shuffle(rows)  # so most sentences have only some of their aspects marked
    print("| Rows | Accuracy | Macro-F1 | Span F1 |")
    show("none", "default", test)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            labels, model = Path(folder, "labels.csv"), Path(folder, "model")
            with labels.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([("text", "aspect", "label", "start"), *rows[:size]])
            command = [sys.executable, "-m", "arde", "train", labels, "-o", model, *sys.argv[1:]]
            subprocess.run(command, check=True)
            show(size, model, test)


if __name__ == "__main__":
    main()
