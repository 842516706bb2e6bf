"""Reading the model-labelled clauses of real reviews, which `labelled/README.md` describes."""

import csv
import hashlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from real_reviews import real_reviews

FOLDER = Path(__file__).parent / "labelled"


class LabelledClause(NamedTuple):
    source: str
    review: str
    start: int
    end: int
    label: str
    fault: str  # its name, or empty
    group: str  # the name that it shares with its synonyms

    @property
    def text(self):
        return self.review[self.start : self.end]


def review_key(text):
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def labelled_clauses():
    clauses = []
    for source, texts in real_reviews().items():
        reviews = {review_key(text): text for text in texts}
        with (FOLDER / f"{source}.tsv").open(encoding="utf-8", newline="") as file:
            clauses += [
                LabelledClause(source, reviews[key], int(a), int(b), label, fault, group or fault)
                for key, a, b, label, fault, group in list(csv.reader(file, delimiter="\t"))[1:]
            ]
    return clauses


if __name__ == "__main__":
    found = labelled_clauses()
    print(f"{len({clause.review for clause in found}):,} reviews, {len(found):,} clauses")
    print(f"{len({clause.fault for clause in found}) - 1:,} names of faults")
    for label, count in Counter(clause.label for clause in found).most_common():
        print(f"{count:8,} {label}")
