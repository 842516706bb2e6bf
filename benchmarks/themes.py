"""Theme F1: how well themes found with no labels agree with categories that people coded.

Each of the 30 largest themes is named after its commonest category on the even rows, and scored by
micro-F1 over (review, category) on the odd rows. Reviews with no category are left out.
--bertopic needs `pip install bertopic`, which gets the same encoder's embeddings.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from arde.topics.encoder import Phrase, bundled_encoder
from themes_data import fabsa, patient_comments, records_for, show

from arde.evaluation.metrics import set_scores
from arde.insights.settings import Settings
from arde.insights.study import study_of
from arde.text.cleaning import clean
from arde.text.sentences import sentences
from arde.text.terms import fold_term

DATA = {"fabsa": fabsa, "patients": patient_comments}
THEMES = 30


def theme_f1(themes, coded, naming, scoring):
    """`themes` are sets of indices into `coded`, as are the rows for naming and for scoring."""
    found = set()
    for theme in sorted(themes, key=len, reverse=True)[:THEMES]:
        seen = Counter(c for i in sorted(theme & naming) for c in sorted(coded[i].categories))
        found |= {(i, name) for name, _ in seen.most_common(1) for i in theme & scoring}
    return set_scores({(i, c) for i in scoring for c in coded[i].categories}, found)


def arde_themes(records, used):
    index_of = {records[i].row: i for i in used}
    themes = study_of([records[i] for i in used], Settings()).answers.themes
    return [
        {index_of[row] for row in t.complaint_rows + t.praise_rows + t.request_rows} for t in themes
    ]


def grouped(pairs):
    groups = defaultdict(set)
    for key, index in pairs:
        groups[key].add(index)
    return list(groups.values())


def bertopic_themes(pieces):
    """Return BERTopic's topics at its defaults, but seeded, for (index, text) pairs."""
    from bertopic import BERTopic
    from umap import UMAP

    texts = [text for _, text in pieces]
    vectors = bundled_encoder().vectors([Phrase(text) for text in texts], threads=None)
    umap = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    model = BERTopic(umap_model=umap, nr_topics=THEMES + 1, language=None)  # one holds outliers
    topics, _ = model.fit_transform(texts, vectors)
    return grouped((topic, i) for topic, (i, _) in zip(topics, pieces, strict=True) if topic >= 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=DATA)
    parser.add_argument("--results", type=Path, help="saved results for these reviews")
    parser.add_argument("--bertopic", action="store_true", help="score BERTopic instead")
    parser.add_argument("--choosing", action="store_true", help="score rows divisible by 4 only")
    given = parser.parse_args()
    coded = DATA[given.data]()
    used = [i for i, review in enumerate(coded) if review.labels]
    step, scored = (8, 4) if given.choosing else (2, 1)
    naming, scoring = ({i for i in used if i % step == rest} for rest in (0, scored))
    methods = {"one theme for everything": [set(used)]}
    if given.bertopic:
        texts = [(i, clean(coded[i].text)) for i in used]
        methods["BERTopic on reviews"] = bertopic_themes(texts)
        methods["BERTopic on sentences"] = bertopic_themes(
            [(i, text[start:end]) for i, text in texts for start, end in sentences(text)]
        )
    else:
        records = records_for(coded, given.results)
        terms = ((fold_term(aspect.term), i) for i in used for aspect in records[i].aspects)
        methods["the commonest aspect terms"] = grouped(terms)
        methods["arde's themes"] = arde_themes(records, used)
    print(f"{given.data}: {len(used):,} reviews, {len(scoring):,} scored")
    for name, themes in methods.items():
        show(name, theme_f1(themes, coded, naming, scoring))


if __name__ == "__main__":
    main()
