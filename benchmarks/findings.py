"""How well a model finds complaints, praise and requests, and how steady it is on careless typing.

With --development it uses the data that recipes may be chosen on, and otherwise the test data.
"""

import argparse
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "recipes"))

import feedback_data
from clause_thresholds import development_sets
from problems_data import CHOOSING, CODED, coded_rows

import arde
from arde.corpora.benchmarks import load_examples
from arde.evaluation.findings import KINDS, finding_scores

STEADINESS_REVIEWS = 1000
SHORT_CHARS = 60


def final_sets():
    """Return each set by name, with the kinds of finding that it labels."""
    garmin = feedback_data.asking("garmin").items()
    return {
        "FABSA": (feedback_data.fabsa()[1], KINDS[:2]),
        "ROAST": (feedback_data.roast()[2], KINDS[:2]),
        "DMASTE": (load_examples("dmaste:test"), KINDS[:2]),
        "Garmin": ([feedback_data.whole(t, request=float(asks)) for t, asks in garmin], KINDS[2:]),
    }


def with_typo(text, rng):
    letters = [i for word in re.finditer(r"[A-Za-z]{4,}", text) for i in range(*word.span())]
    place = rng.choice(letters) if letters else len(text)
    return text[:place] + text[place + 1 :]


def without_punctuation(text):
    return re.sub(r"[^\w\s]", "", text)


def sentiments(document):
    return {finding.sentiment for finding in document.findings} - {"neutral"}


def steadiness(nlp, documents):
    """Yield whether each review holds praise, complaints, both or neither, as before a change."""
    rng = random.Random(0)
    for name, change in (
        ("one typo", lambda text: with_typo(text, rng)),
        ("no punctuation", without_punctuation),
    ):
        changed = nlp.pipe(change(document.text) for document in documents)
        kept = [sentiments(a) == sentiments(b) for a, b in zip(documents, changed, strict=True)]
        yield name, kept


def with_emoji(nlp, examples, documents):
    """Return whether each short complaint that is read rightly stays one with 👎, and with 😡."""
    texts = [
        example.text
        for example, document in zip(examples, documents, strict=True)
        if len(example.text) <= SHORT_CHARS
        and [clause.chances[:2] for clause in example.clauses] == [(0, 1)]
        and sentiments(document) == {"negative"}
    ]
    changed = nlp.pipe(f"{text} {emoji}" for text in texts for emoji in "👎😡")
    return [sentiments(document) == {"negative"} for document in changed]


def praised(nlp, names):
    """Yield for each coded set whether its reviews get praise: those that only complain, and those
    that do praise."""
    for name in names:
        rows = coded_rows(name)
        found = ("positive" in sentiments(d) for d in nlp.pipe(row["review"] for row in rows))
        pairs = list(zip(rows, found, strict=True))
        false = [praise for row, praise in pairs if row["problems"] and row["praise"] == "0"]
        yield name, false, [praise for row, praise in pairs if row["praise"] == "1"]


def show(name, outcomes):
    print(f"{name}: {sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}", flush=True)


def main(model, development, threads, only):
    nlp = arde.load(model, threads=threads)
    for name, (examples, kinds) in (development_sets() if development else final_sets()).items():
        if only and name not in only:
            continue
        documents = list(nlp.pipe(example.text for example in examples))
        scores = finding_scores(examples, documents)
        for kind in kinds:
            figures = ", ".join(f"{key} {100 * value:.1f}" for key, value in scores[kind].items())
            print(f"{name} ({len(examples):,} reviews), {kind}: {figures}", flush=True)
        if name == "FABSA":
            show("FABSA, no finding", [not document.findings for document in documents])
            for change, kept in steadiness(nlp, documents[:STEADINESS_REVIEWS]):
                show(f"FABSA, sentiments kept with {change}", kept)
            show("FABSA, short complaints kept with an emoji", with_emoji(nlp, examples, documents))
    if not only or "coded" in only:
        sets = list(praised(nlp, CHOOSING if development else CODED))
        pooled = ([outcome for own in sets for outcome in own[side]] for side in (1, 2))
        for name, false, true in (*sets, ("coded", *pooled)):
            show(f"{name}, only complain and get praise", false)
            show(f"{name}, praise and get it", true)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--only", nargs="+", metavar="SET", help="such as FABSA, Garmin or coded")
    main(**vars(parser.parse_args()))
