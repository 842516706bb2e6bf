"""The papers' own figures, in percent."""

import csv
from functools import cache
from pathlib import Path

from arde.papers.grids import Paper

# The ARDE paper's ChatGPT study on a sample of Laptop ARTS: accuracy at each λ.
CHATGPT = {0: 79.17, 0.5: 81.25, 0.6: 82.29, 0.7: 80.21, 0.8: 76.04, 0.9: 66.67, 1.0: 36.46}
_KEY = ("model", "variant", "domain", "set")


@cache
def published(paper: Paper) -> dict[tuple[str, ...], dict[str, float]]:
    """By (model, variant, training domain, test set)."""
    with Path(__file__).with_name(f"published_{paper}.tsv").open(encoding="utf-8") as file:
        return {
            tuple(row[name] for name in _KEY): {
                k: float(v) for k, v in row.items() if k not in _KEY
            }
            for row in csv.DictReader(file, delimiter="\t")
        }
