"""A document as Comprehend would give it."""

from collections import defaultdict

from arde.core.types import LABELS, Aspect, Document
from arde.server.comprehend.wire import Detected, Entity, Mention, MentionSentiment, SentimentScore
from arde.server.overall import Evidence, highest, strength
from arde.text.cleaning import clean
from arde.text.terms import fold_term


def sentiment(document: Document) -> Detected:
    scores = Evidence.of(document.findings).four_ways()
    return Detected(sentiment=highest(scores).upper(), sentiment_score=SentimentScore(**scores))


def entities(document: Document) -> Detected:
    """Return the aspects, grouped where they are the same term."""
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for aspect in document.aspects:
        mentions[fold_term(clean(aspect.term))].append(
            Mention(aspect.term, aspect.start, aspect.end, _mention_sentiment(aspect))
        )
    return Detected(entities=[Entity(group, [0]) for group in mentions.values()])


def _mention_sentiment(aspect: Aspect) -> MentionSentiment:
    """Return the label with its confidence. The other two share the rest as the model has them."""
    own = strength(aspect.confidence)
    # The small term keeps the shares defined where the model is certain.
    others = {label: aspect.normal[label] + 1e-9 for label in LABELS if label != aspect.sentiment}
    scores = {str(label): (1 - own) * p / sum(others.values()) for label, p in others.items()}
    scores[str(aspect.sentiment)] = own
    return MentionSentiment(aspect.sentiment.upper(), SentimentScore(**scores))
