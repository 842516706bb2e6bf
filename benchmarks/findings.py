"""How well a model finds complaints, and how steady it is on careless typing.

With --development it uses the data that recipes may be chosen on, and otherwise the test data.
"""

import argparse
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "recipes"))

import feedback_data
from open_data import dmaste_dev, written_reviews

import arde
from arde.corpora.benchmarks import load_examples
from arde.evaluation.findings import finding_scores

STEADINESS_REVIEWS = 1000


def data_sets(development):
    """Return each set by name. FABSA has a label for each review, the others for each sentence."""
    fabsa, roast = feedback_data.fabsa(), feedback_data.roast()
    if development:
        written = written_reviews()[1]
        return {"FABSA": fabsa[0], "ROAST": roast[1], "DMASTE": dmaste_dev()[1], "written": written}
    return {"FABSA": fabsa[1], "ROAST": roast[2], "DMASTE": load_examples("dmaste:test")}


def with_typo(text, rng):
    letters = [i for word in re.finditer(r"[A-Za-z]{4,}", text) for i in range(*word.span())]
    place = rng.choice(letters) if letters else len(text)
    return text[:place] + text[place + 1 :]


def without_punctuation(text):
    return re.sub(r"[^\w\s]", "", text)


def sentiments(document):
    return {finding.sentiment for finding in document.findings} - {"neutral"}


def steadiness(nlp, documents):
    """Yield the shares of reviews that hold praise, complaints, both or neither, as before."""
    rng = random.Random(0)
    for name, change in (
        ("one typo", lambda text: with_typo(text, rng)),
        ("no punctuation", without_punctuation),
    ):
        changed = nlp.pipe(change(document.text) for document in documents)
        kept = [sentiments(a) == sentiments(b) for a, b in zip(documents, changed, strict=True)]
        yield name, sum(kept) / len(kept)


def main(model, development, threads):
    nlp = arde.load(model, threads=threads)
    for name, examples in data_sets(development).items():
        documents = list(nlp.pipe(example.text for example in examples))
        for kind, scores in finding_scores(examples, documents).items():
            figures = ", ".join(f"{key} {100 * value:.1f}" for key, value in scores.items())
            print(f"{name} ({len(examples):,} reviews), {kind}: {figures}", flush=True)
        if name == "FABSA":
            print(
                f"FABSA, no finding: {sum(not d.findings for d in documents) / len(documents):.1%}"
            )
            for change, share in steadiness(nlp, documents[:STEADINESS_REVIEWS]):
                print(f"FABSA, sentiments kept with {change}: {share:.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--threads", type=int)
    main(**vars(parser.parse_args()))
