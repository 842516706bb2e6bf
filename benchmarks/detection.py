"""How often a text's language is told rightly, wrongly or not at all.

The detector's thresholds were chosen on M-ABSA's development sentences, app reviews, patients'
comments and the coded `music` set. FABSA and the coded sets are taken to be all English.
"""

import csv
import sys
import time
from itertools import repeat
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "recipes"))

from parallel_sentences import LANGUAGES, read_lines
from themes_data import fabsa

from arde.corpora.benchmarks import data_folder
from arde.text.cleaning import clean
from arde.text.language import language_of


def coded_reviews():
    for name in ("lounges", "music", "seats", "video"):
        with (data_folder() / "coded" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            yield from (row["review"] for row in csv.DictReader(file))


def show(name, texts, languages):
    texts, started = list(map(clean, texts)), time.process_time()
    found = list(map(language_of, texts))
    each = 1e6 * (time.process_time() - started) / len(texts)
    right = sum(code == own for code, own in zip(found, languages, strict=False))
    untold = found.count(None)
    wrong = len(texts) - right - untold
    print(f"| {name} | {len(texts):,} | {right:,} | {untold:,} | {wrong} | {each:.0f} |")


def main():
    print("| Texts | Count | Right | Not told | Wrong | Microseconds each |")
    show("FABSA", [review.text for review in fabsa()], repeat("en"))
    show("Coded reviews", coded_reviews(), repeat("en"))
    for name, codes in (("English", LANGUAGES[:1]), ("ten other languages", LANGUAGES[1:])):
        lines = [(line.text, code) for code in codes for line in read_lines(code, "test")]
        show(f"M-ABSA, {name}", *zip(*lines, strict=True))


if __name__ == "__main__":
    main()
