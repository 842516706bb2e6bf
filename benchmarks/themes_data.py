"""The coded reviews that topics and themes are measured on, and the results for them."""

import ast
import csv
from typing import NamedTuple

import arde
from arde.core.record import make_record
from arde.corpora.benchmarks import data_folder
from arde.results import StoredResults

SENTIMENTS = {"1": "positive", "0": "neutral", "-1": "negative"}
NO_CATEGORY = {"Not assigned", "Labelling not possible"}


class Coded(NamedTuple):
    text: str
    labels: set[tuple[str, str | None]]  # category and sentiment

    @property
    def categories(self):
        return {category for category, _ in self.labels}


def _rows(path):
    with (data_folder() / path).open(encoding="utf-8", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def fabsa():
    """Return every review. Those whose index is divisible by 4 are for choosing settings."""

    def label(code):
        _, category, sentiment = code.split(".")
        return category.replace("-", " "), SENTIMENTS[sentiment]

    rows = _rows("fabsa/train.csv")
    return [Coded(row["text"], set(map(label, ast.literal_eval(row["labels"])))) for row in rows]


def patient_comments():
    """Return the fifth that no model was trained on."""
    rows = _rows("nhs-fft/v6framework_230831.csv")[::5]
    categories = [name for name in list(rows[0])[11:] if name not in NO_CATEGORY]
    return [Coded(row["FFT answer"], {(c, None) for c in categories if row[c]}) for row in rows]


def records_for(coded, saved):
    """Return a record for each review: from a result file of them all, or else by analysing."""
    if saved is None:
        documents = enumerate(arde.load().pipe(review.text for review in coded), 1)
        return [make_record("default", 0, row, d.text, {}, d) for row, d in documents]
    records = list(StoredResults(saved))
    same = sum(r.text.split() == c.text.split() for r, c in zip(records, coded, strict=True))
    assert same > 0.95 * len(coded), f"{saved} holds the results of other reviews"
    return records


def show(name, scores):
    print(f"  {name:44}", *(f"{key} {100 * value:.1f}" for key, value in scores.items()))
