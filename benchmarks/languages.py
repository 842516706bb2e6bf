"""A model in each language: aspects on M-ABSA and on natural French, and topics across languages.

With --development it uses the data that recipes may be chosen on, and otherwise the test data.
"""

import argparse
import sys
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parent.parent / "recipes"))

from multilingual_data import development_lines, written_in
from parallel_sentences import LANGUAGES, read_lines

import arde
from arde.corpora.benchmarks import data_folder, load_examples
from arde.evaluation.findings import finding_scores
from arde.evaluation.metrics import set_scores
from arde.evaluation.pipeline import evaluate

# In English whatever the review's language, and named after the first word of M-ABSA's categories.
HOTEL_TOPICS = {
    "rooms": ["room", "bed", "bathroom"],
    "service": ["staff", "reception", "helpful"],
    "location": ["neighbourhood", "close to the centre", "walking distance"],
    "food_drinks": ["breakfast", "restaurant", "coffee"],
    "facilities": ["pool", "parking", "gym"],
}


def pair_f1(gold, found):
    """Return the F1 over the pairs that each sentence has, in percent."""
    numbered = ({(i, pair) for i, own in enumerate(side) for pair in own} for side in (gold, found))
    return 100 * set_scores(*numbered)["f1"]


def on_aspects(nlp, lines):
    """Return end-to-end F1 on terms as M-ABSA spells them, and the share flagged as unreadable."""
    lines = [line for line in lines if line.labels is not None]
    documents = list(nlp.pipe(line.text for line in lines))
    found = [{(a.term.lower(), a.sentiment) for a in doc.aspects} for doc in documents]
    flagged = 100 * fmean(not document.readable for document in documents)
    return pair_f1([line.named for line in lines], found), flagged


def on_topics(nlp, lines):
    """Return F1 on topic and sentiment, for the hotel sentences that have only these topics."""
    gold = {
        line.text: {(category.split()[0], sentiment) for _, category, sentiment in line.labels}
        for line in lines
        if line.labels
    }
    gold = {text: own for text, own in gold.items() if all(t in HOTEL_TOPICS for t, _ in own)}
    found = [{(f.topic, f.sentiment) for f in doc.findings if f.topic} for doc in nlp.pipe([*gold])]
    return pair_f1(gold.values(), found)


def on_written(nlp, language):
    reviews = written_in(language)[1]
    return 100 * finding_scores(reviews, list(nlp.pipe(e.text for e in reviews)))["complaint"]["f1"]


def main(model, development):
    nlp, with_topics, rows = arde.load(model), arde.load(model, topics=HOTEL_TOPICS), []
    print("| Language | End-to-end F1 | Flagged | Topic and sentiment F1 |")
    for language in LANGUAGES:
        lines = development_lines(language) if development else read_lines(language, "test")
        hotel = read_lines(language, "dev" if development else "test", ["hotel"])
        rows.append((*on_aspects(nlp, lines), on_topics(with_topics, hotel)))
        print("|", language, *(f"| {figure:.1f}" for figure in rows[-1]), "|", flush=True)
    print("| Mean", *(f"| {fmean(column):.1f}" for column in zip(*rows, strict=True)), "|")
    if development:
        f1 = fmean(on_written(nlp, language) for language in LANGUAGES[1:])
        print(f"Written reviews, complaint F1: {f1:.1f}")
        return
    french = data_folder() / "formats" / "restaurants_test_french.xml.dat"
    if french.exists():  # SemEval-2016, whose terms keep it out of `arde data`
        figures = evaluate(nlp, load_examples(str(french)))
        accuracy, f1 = 100 * figures["accuracy"], 100 * figures["end_to_end"]["f1"]
        print(f"French ({figures['n']} aspects): accuracy {accuracy:.1f}, end-to-end F1 {f1:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--development", action="store_true")
    main(**vars(parser.parse_args()))
