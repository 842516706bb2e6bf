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


def labelled_spans(folder):
    """Yield the source, review, start, end and other cells of each line of a folder's files."""
    for source, texts in real_reviews().items():
        if (path := folder / f"{source}.tsv").exists():
            reviews = {review_key(text): text for text in texts}
            with path.open(encoding="utf-8", newline="") as file:
                for key, start, end, *cells in list(csv.reader(file, delimiter="\t"))[1:]:
                    yield source, reviews[key], int(start), int(end), *cells


def labelled_clauses():
    return [
        LabelledClause(*place, label, fault, group or fault)
        for *place, label, fault, group in labelled_spans(FOLDER)
    ]


if __name__ == "__main__":
    found = labelled_clauses()
    print(f"{len({clause.review for clause in found}):,} reviews, {len(found):,} clauses")
    print(f"{len({clause.fault for clause in found}) - 1:,} names of faults")
    for label, count in Counter(clause.label for clause in found).most_common():
        print(f"{count:8,} {label}")
