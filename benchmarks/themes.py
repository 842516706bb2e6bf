"""Theme F1: how well themes found with no labels agree with categories that people coded.

Each of the 30 largest themes is named after its commonest category on the even rows, and scored by
micro-F1 over (review, category) on the odd rows. Reviews with no category are left out.
--bertopic needs `pip install bertopic`. Its settings are chosen on the rows of --choosing.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from clustering_baseline import Baseline, pieces
from themes_data import fabsa, patient_comments, records_for, show

from arde.evaluation.metrics import set_scores
from arde.insights.settings import Settings
from arde.text.terms import fold_term
from arde.workflow.stages import study_of

DATA = {"fabsa": fabsa, "patients": patient_comments}
THEMES = 30
TOPIC_SIZES = 10, 25, 60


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


def bertopic_themes(coded, used, choosing):
    """Return BERTopic's topics under its best setting, of which `choosing` gives the score."""
    tried = {}
    for unit in ("reviews", "sentences"):
        baseline = Baseline((used[i], text) for i, text in pieces([coded[i] for i in used], unit))
        tried |= {(unit, least): baseline.groups(least, THEMES) for least in TOPIC_SIZES}
    best = max(tried, key=lambda setting: theme_f1(tried[setting], coded, *choosing)["f1"])
    print("Chosen for BERTopic: {}, with min_topic_size {}".format(*best))
    return tried[best]


def split(used, choosing):
    """Return the rows for naming, and those for scoring."""
    step, scored = (8, 4) if choosing else (2, 1)
    return [{i for i in used if i % step == rest} for rest in (0, scored)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=DATA)
    parser.add_argument("--results", type=Path, help="saved results for these reviews")
    parser.add_argument("--bertopic", action="store_true", help="score BERTopic instead")
    parser.add_argument("--choosing", action="store_true", help="score rows divisible by 4 only")
    given = parser.parse_args()
    coded = DATA[given.data]()
    used = [i for i, review in enumerate(coded) if review.labels]
    naming, scoring = split(used, given.choosing)
    methods = {"one theme for everything": [set(used)]}
    if given.bertopic:
        methods["BERTopic"] = bertopic_themes(coded, used, split(used, choosing=True))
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
