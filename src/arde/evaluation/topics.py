"""Scoring an analyzer's topics against reviews that a person has coded."""

from arde.analysis.analyzer import Analyzer
from arde.codebook.book import Codebook
from arde.core.errors import ArdeError
from arde.evaluation.metrics import ClassScores, SetScores, set_scores
from arde.tables.table import group_key, list_names


class TopicScores(SetScores):
    reviews: int
    learnt_from: int  # reviews left out, because the topics were learnt from them
    per_topic: dict[str, ClassScores]


def _reviews(book: Codebook) -> dict[str, None]:
    coded = (text for theme in book.themes.values() for text in theme.reviews)
    return dict.fromkeys([*coded, *book.options.uncoded])


def score_topics(nlp: Analyzer, topics: Codebook, coded: Codebook) -> TopicScores:
    """Return micro scores over (review, topic). `nlp` must have been loaded with `topics`."""
    theirs, ours = (
        [theme.name for theme in book.themes.values() if not theme.merged_into]
        for book in (coded, topics)
    )
    names = {group_key(name): name for name in [*theirs, *ours]}
    if set(map(group_key, theirs)).isdisjoint(map(group_key, ours)):
        raise ArdeError(
            f"The coded table has the topics {list_names(theirs)}, but --topics has "
            f"{list_names(ours)}. Give them the same names."
        )
    every, seen = _reviews(coded), _reviews(topics)
    texts = {text: None for text in every if text not in seen}
    if not texts:
        raise ArdeError(
            "The topics were learnt from every one of these reviews, so a score would flatter "
            "them. Keep some coded reviews out of the --topics table, and score those."
        )
    gold = {
        (text, group_key(theme.name))
        for theme in coded.themes.values()
        for text in theme.reviews
        if text in texts
    }
    found = {
        (d.text, group_key(f.topic)) for d in nlp.pipe(list(texts)) for f in d.findings if f.topic
    }
    per_topic: dict[str, ClassScores] = {}
    for key, name in names.items():
        own_gold, own_found = ({text for text, k in pairs if k == key} for pairs in (gold, found))
        per_topic[name] = {**set_scores(own_gold, own_found), "n": len(own_gold)}
    return {
        **set_scores(gold, found),
        "reviews": len(texts),
        "learnt_from": len(every) - len(texts),
        "per_topic": per_topic,
    }
