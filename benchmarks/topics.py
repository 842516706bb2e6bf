"""Topics against keyword matching: on FABSA, on MAMS-ACSA, and on product terms with no clause.

Settings are chosen with --choosing, which reads FABSA's rows whose index is divisible by 4 and
MAMS-ACSA's validation file. Without it, the other rows and the test file are scored.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tomllib import loads

from themes_data import Coded, fabsa, records_for, show

from arde import Codebook
from arde.codebook.assign import Prototypes, assign, labels_of
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.codebook.entries import Theme
from arde.codebook.segments import Phrase, Segment, segments_of
from arde.corpora.benchmarks import data_folder
from arde.corpora.semeval import read_categories
from arde.evaluation.metrics import set_scores
from arde.text.cleaning import clean
from arde.text.terms import find_terms

HERE = Path(__file__).parent
CODED_SIZES = (100, 200, 500)
DRAWS = 3
EMBEDDINGS = Embeddings(english_encoder(), threads=None)


def names(topics):
    return [theme.name for theme in topics.themes.values()]


def keywords(topics, text):
    return {t.name for t in topics.themes.values() if any(find_terms(text, [t.name, *t.keywords]))}


def chosen(topics, segments):
    codes = assign(Prototypes.of(topics, EMBEDDINGS), segments, EMBEDDINGS)
    return [labels_of(topics, code).topic for code in codes]


class Scoring:
    """Micro-F1 over (review, category), and over (review, category, sentiment)."""

    def __init__(self, coded, records):
        self.gold = {(i, *label) for i, review in enumerate(coded) for label in review.labels}
        self.findings = [(i, f) for i, record in enumerate(records) for f in record.findings]
        self.segments = [s for r in records for s in segments_of(r.findings, clean(r.text))]

    def by_keywords(self, topics):
        return {
            (i, name, f.sentiment) for i, f in self.findings for name in keywords(topics, f.text)
        }

    def by_topics(self, topics):
        pairs = zip(self.findings, chosen(topics, self.segments), strict=True)
        return {(i, topic, f.sentiment) for (i, f), topic in pairs if topic}

    def scores(self, found, sentiment=False):
        size = 3 if sentiment else 2
        return set_scores({key[:size] for key in self.gold}, {key[:size] for key in found})

    def compare(self, topics, sentiment, choosing):
        what = "topic and sentiment" if sentiment else "topic"
        show(f"{what}, keywords", self.scores(self.by_keywords(topics), sentiment))
        show(f"{what}, arde", self.scores(self.by_topics(topics), sentiment))
        for step in range(20, 50, 5) if choosing else ():
            (trial := Codebook.open(topics)).options.threshold = step / 100
            found = self.by_topics(trial)
            show(f"  at threshold {step / 100}", self.scores(found, sentiment))


def coded_topics(reviews):
    examples = defaultdict(list)
    for review in reviews:
        for category in sorted(review.categories):
            examples[category].append(review.text)
    return Codebook({n: Theme(name=n, reviews=own, keywords=[n]) for n, own in examples.items()})


def on_fabsa(saved, choosing):
    coded = fabsa()
    records = records_for(coded, saved)
    # The coded reviews are never among those scored.
    step, scored = (8, {4}) if choosing else (4, {1, 2, 3})
    rows = [i for i in range(len(coded)) if i % step in scored]
    scoring = Scoring([coded[i] for i in rows], [records[i] for i in rows])
    print(f"FABSA, {len(rows):,} reviews")
    for sentiment in (False, True):
        scoring.compare(Codebook.open(HERE / "topics_fabsa.toml"), sentiment, choosing)
    for size in CODED_SIZES:
        draws = (random.Random(seed).sample(coded[::step], size) for seed in range(DRAWS))
        scores = [scoring.scores(scoring.by_topics(coded_topics(draw))) for draw in draws]
        means = {key: mean(score[key] for score in scores) for key in scores[0]}
        show(f"topic, {size} coded reviews, mean of {DRAWS} draws", means)


def on_mams(choosing):
    topics, split = Codebook.open(HERE / "topics.toml"), "val" if choosing else "test"
    rows = read_categories(data_folder() / "mams" / "acsa" / f"{split}.xml")
    coded = [Coded(text, {(c, None) for c in found if c in names(topics)}) for text, found in rows]
    print(f"MAMS-ACSA {split}")
    Scoring(coded, records_for(coded, None)).compare(topics, False, choosing)


def on_product_terms():
    given = loads((HERE / "product_topics.toml").read_text())
    topics, expected = Codebook.open(given["examples"]), given["expected"]
    gold = {(term, name) for name in names(topics) for term in expected[name]}
    terms = [term for group in expected.values() for term in group]
    segments = [Segment(Phrase(term, (0, len(term))), kind=0) for term in terms]
    found = {pair for pair in zip(terms, chosen(topics, segments), strict=True) if pair[1]}
    print(f"Product terms ({len(terms)}, of which {len(expected['none'])} belong to no topic)")
    show("topic, keywords", set_scores(gold, {(t, n) for t in terms for n in keywords(topics, t)}))
    show("topic, arde", set_scores(gold, found))
    print("  unrelated terms given a topic:", sum(term in expected["none"] for term, _ in found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, help="saved results for all of FABSA")
    parser.add_argument("--choosing", action="store_true")
    arguments = parser.parse_args()
    on_fabsa(arguments.results, arguments.choosing)
    on_mams(arguments.choosing)
    on_product_terms()
