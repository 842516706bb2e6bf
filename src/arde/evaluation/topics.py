"""Scoring an analyzer's topics against reviews that a person has coded."""

from arde.analysis.analyzer import Analyzer
from arde.core.errors import ArdeError
from arde.evaluation.metrics import ClassScores, SetScores, set_scores
from arde.tables.table import group_key, list_names
from arde.topics.topic_set import TopicSet


class TopicScores(SetScores):
    reviews: int
    learnt_from: int  # reviews left out, because the topics were learnt from them
    per_topic: dict[str, ClassScores]


def score_topics(nlp: Analyzer, topics: TopicSet, coded: TopicSet) -> TopicScores:
    """Return micro scores over (review, topic). `nlp` must have been loaded with `topics`."""
    names = {group_key(name): name for name in [*coded.names, *topics.names]}
    if set(map(group_key, coded.names)).isdisjoint(map(group_key, topics.names)):
        raise ArdeError(
            f"The coded table has the topics {list_names(coded.names)}, but --topics has "
            f"{list_names(topics.names)}. Give them the same names."
        )
    every = dict.fromkeys(text for texts in coded.examples.values() for text in texts)
    seen = {text for texts in topics.examples.values() for text in texts if topics.coded}
    texts = {text: None for text in every if text not in seen}
    if not texts:
        raise ArdeError(
            "The topics were learnt from every one of these reviews, so a score would flatter "
            "them. Keep some coded reviews out of the --topics table, and score those."
        )
    gold = {
        (t, group_key(name)) for name in coded.names for t in coded.examples[name] if t in texts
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
