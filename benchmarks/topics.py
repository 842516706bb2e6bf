"""Topics against plain keyword matching, on MAMS-ACSA's categories and on product terms.

The shipped threshold is the strictest within half a point of the best F1 on the validation file:
strict, because that file has few unrelated terms to punish a loose one.
"""

import tomllib
from pathlib import Path

import arde
from arde.corpora.benchmarks import data_folder
from arde.corpora.semeval import read_categories
from arde.evaluation.metrics import set_scores
from arde.text.terms import find_terms, fold_term
from arde.topics.matching import THRESHOLD, Topics

HERE = Path(__file__).parent
TOPICS = tomllib.loads((HERE / "topics.toml").read_text())
PRODUCTS = tomllib.loads((HERE / "product_topics.toml").read_text())


def show(name, scores):
    print(f"  {name:10}", *(f"{key} {100 * value:.1f}" for key, value in scores.items()))


class Split:
    """Micro-F1 over (sentence, category) pairs. Both methods also get the topic's own name."""

    def __init__(self, name):
        rows = read_categories(data_folder() / "mams" / "acsa" / f"{name}.xml")
        self.documents = list(arde.load().pipe(text for text, _ in rows))
        self.gold = {(i, c) for i, (_, found) in enumerate(rows) for c in found if c in TOPICS}

    def keywords(self):
        found = {
            (i, topic)
            for i, document in enumerate(self.documents)
            for topic, words in TOPICS.items()
            if any(find_terms(document.text, [topic, *words]))
        }
        return set_scores(self.gold, found)

    def topics(self, threshold):
        assign = Topics(TOPICS, threshold).assign
        found = {(i, assign(a.term)) for i, d in enumerate(self.documents) for a in d.aspects}
        return set_scores(self.gold, {pair for pair in found if pair[1]})


def products():
    examples, expected = PRODUCTS["examples"], PRODUCTS["expected"]
    gold = {(term, topic) for topic in examples for term in expected[topic]}
    terms = [term for group in expected.values() for term in group]
    assign = Topics(examples).assign
    by_keyword = {
        (term, topic)
        for term in terms
        for topic, words in examples.items()
        if any(find_terms(fold_term(term), [topic, *words]))
    }
    print(f"Product terms ({len(terms)}, of which {len(expected['none'])} belong to no topic)")
    show("keywords", set_scores(gold, by_keyword))
    show("topics", set_scores(gold, {(term, assign(term)) for term in terms if assign(term)}))
    print("  unrelated terms given a topic:", sum(bool(assign(t)) for t in expected["none"]))


def main():
    validation = Split("val")
    curve = {step / 100: validation.topics(step / 100)["f1"] for step in range(20, 61, 5)}
    print("Validation F1 by threshold:", {t: round(100 * f1, 1) for t, f1 in curve.items()})
    show("keywords", validation.keywords())
    test = Split("test")
    print(f"MAMS-ACSA test, at the shipped threshold {THRESHOLD}")
    show("keywords", test.keywords())
    show("topics", test.topics(THRESHOLD))
    products()


if __name__ == "__main__":
    main()
