"""Reading the public sets that teach or measure findings: `arde data --download feedback`."""

import ast
import csv
import json
import re
import zlib
from dataclasses import replace
from functools import cache

from arde.core.types import Clause, Example, Sentiment, Target
from arde.corpora.benchmarks import data_folder
from arde.corpora.dmaste import detokenise
from arde.corpora.judging import Marked, judged_clauses
from arde.text.clauses import tidy_clause
from arde.text.cleaning import clean
from arde.training.splitting import fingerprint

_MAX_BYTES = 300  # of a text that has one label for all of it
_NON_ANSWER = re.compile(r"\W*(?:no|none|nothing|n/?a|nil|not|did not|all|every)\b", re.IGNORECASE)


def lines_of(pattern):
    paths = sorted(data_folder().glob(pattern))
    if not paths:
        raise SystemExit(f"{pattern} is missing. Run `arde data --download feedback`.")
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def table(name):
    with (data_folder() / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def typed(tokens):
    """Return pre-tokenised text as a person would type it."""
    return detokenise(re.sub(r" ['’] (?=(?:t|s|m|d|ll|re|ve)\b)", " '", tokens).split())[0]


def label_list(cell):
    try:
        return ast.literal_eval(cell.strip())
    except (SyntaxError, ValueError):  # an unescaped quote
        return None


def _places(text, phrase):
    loose = r"\s*".join(re.escape(char) for char in phrase if not char.isspace())
    return [m.span() for m in re.finditer(rf"(?<!\w){loose}(?!\w)", text, re.I) if m[0]]


def whole(text, praise=None, complaint=None, request=None):
    """Return a text with one label for all of it."""
    text = clean(text).strip()
    clause = Clause(*tidy_clause(text, 0, len(text)), praise, complaint, request, exact=False)
    clauses = (clause,) if clause.start < clause.end else ()
    return Example(text=text, targets=(), exhaustive=False, clauses=clauses)


def _short(examples):
    unique = {fingerprint(e.text): e for e in examples if len(e.text.encode()) <= _MAX_BYTES}
    return [example for example in unique.values() if example.clauses]


def _roast_review(line):
    """Return None where an opinion cannot be placed, as its sentence would seem to have none."""
    words, _, cell = line.partition("####")
    text, marked = typed(words), []
    for term, _, polarity, opinion in label_list(cell) or [["", "", "", ""]]:
        opinions, aspects = _places(text, opinion), _places(text, term) if term != "NULL" else []
        if not opinions or polarity not in tuple(Sentiment):
            return None
        pairs = [(abs(a[0] - o[0]), o, a) for o in opinions for a in aspects]
        distance, opinion, aspect = min(pairs, default=(0, opinions[0], None))
        marked.append(Marked(opinion, Sentiment(polarity), aspect if distance < 60 else None))
    targets = []
    for start, end in sorted({mark.aspect for mark in marked if mark.aspect}):
        said = {mark.sentiment for mark in marked if mark.aspect == (start, end)}
        if len(said) == 1 and Sentiment.NEUTRAL not in said:
            # Its aspects follow other conventions than DMASTE's, so they teach only sentiment.
            targets.append(Target(start=start, end=end, sentiment=said.pop(), tagged=None))
    clauses = judged_clauses(text, marked)
    return Example(text=text, targets=tuple(targets), exhaustive=False, clauses=clauses)


@cache
def roast():
    """Return training, development and test reviews.

    Its files share reviews, so a review is for testing if a test file has it, and a tenth of the
    others are for development.
    """
    tested = {fingerprint(line.partition("####")[0]) for line in lines_of("roast/*/test.txt")}
    reviews = {fingerprint(line.partition("####")[0]): line for line in lines_of("roast/*/*.txt")}
    train, dev, test = [], [], []
    for key, line in reviews.items():
        part = test if key in tested else dev if zlib.crc32(key.encode()) % 10 == 0 else train
        part += filter(None, [_roast_review(line)])
    return train, dev, test


def roast_test_texts():
    lines = lines_of("roast/*/test.txt")
    return [Example(text=typed(line.partition("####")[0]), targets=()) for line in lines]


def many_domains():
    """Return TSA-MD's reviews without their labels, which are noisy."""
    parts = (json.loads("".join(lines_of(f"tsa-md/*.{part}.json"))) for part in ("train", "dev"))
    return [review["text"].strip('", ') for reviews in parts for review in reviews]


def patient_comments():
    """Return comments to train on, and the fifth that is kept aside. 1 is best, and 5 worst."""
    train, aside = [], []
    for index, row in enumerate(table("nhs-fft/v6framework_230831.csv")):
        text, grade = row["FFT answer"], row["Comment sentiment"][:1]
        if index % 5 == 0:
            aside.append(whole(text))
        elif grade in ("4", "5"):
            train.append(whole(text, complaint=1.0))
        elif grade in ("1", "2"):
            praise = None if _NON_ANSWER.match(text) else 1.0
            train.append(whole(text, praise, 0.0 if grade == "1" else None))
    return _short(train), aside


def starred_texts():
    """Return the unlabelled reviews of each number of stars, still pre-tokenised."""
    by_stars = {stars: [] for stars in range(1, 6)}
    for line in lines_of("dmaste-unlabelled/*.txt"):
        stars, _, words = line.partition(" #### ")
        by_stars[int(stars)].append(words)
    return by_stars


def fabsa():
    """Return every fourth review, to choose on, and the rest, to report on."""
    parts = [], []
    for index, row in enumerate(table("fabsa/train.csv")):
        said = {label.rpartition(".")[2] for label in ast.literal_eval(row["labels"])}
        example = whole(row["text"], float("1" in said), float("-1" in said))
        parts[index % 4 > 0].append(example)
    return parts


def asking(app):
    """Return whether each English review of "huawei" or "garmin" asks for a feature."""
    return {row["data"]: row["feature_request"] == "1" for row in table(f"mini-bar/{app}.en.csv")}


def drawn(examples, share):
    return [replace(example, share=share) for example in examples]
