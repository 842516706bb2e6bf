"""The model-labelled real reviews as examples for the models that find opinions."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from feedback_data import asking, whole
from labelled_clauses import FOLDER, labelled_spans, review_key

from arde.core.types import Clause, Example, Sentiment, Target

# The chances of praise, of a complaint and of a request.
CHANCES = {
    "fault": (0.0, 1.0, 0.0),
    "lack": (0.0, 1.0, 1.0),
    "request": (0.0, 0.0, 1.0),
    "fault+request": (0.0, 1.0, 1.0),
    "fault+praise": (1.0, 1.0, 0.0),
    "consequence": (0.0, 1.0, 0.0),
    "verdict": (0.0, 1.0, 0.0),
    "plea": (0.0, 1.0, 0.0),
    "story": (0.0, 0.0, 0.0),
    "praise": (1.0, 0.0, 0.0),
    "approval": (1.0, 0.0, 0.0),
}
HUAWEI = "wearables"


def _reconciled(clauses, asks):
    """Meet Wei et al.'s label for a whole review halfway, where the clauses' labels differ."""
    if asks == any(clause.request for clause in clauses):
        return clauses
    doubted = [c for c in clauses if (c.complaint if asks else c.request)]
    chance = 0.5 if len(doubted) == 1 else None
    return [c._replace(request=chance) if c in doubted else c for c in clauses]


def _kept_aside(source, review):
    return int(review_key(review), 16) % (4 if source == HUAWEI else 16) == 0


@cache
def labelled_reviews():
    """Return the reviews to train on, and those for development."""
    clauses, targets = defaultdict(list), defaultdict(list)
    for folder in (FOLDER, FOLDER / "errors"):
        for source, review, start, end, label, *_ in labelled_spans(folder):
            clauses[source, review].append(Clause(start, end, *CHANCES[label]))
    for source, review, start, end, label in labelled_spans(FOLDER / "aspects"):
        # Every mention is marked, which DMASTE's are not, so they teach sentiment alone.
        target = Target(start=start, end=end, sentiment=Sentiment(label), tagged=None)
        targets[source, review].append(target)
    asks, parts = asking("huawei"), ([], [])
    for key in dict.fromkeys([*clauses, *targets]):
        source, review = key
        own = _reconciled(clauses[key], asks[review]) if source == HUAWEI else clauses[key]
        made = Example(
            text=review, targets=tuple(targets[key]), exhaustive=False, clauses=tuple(own)
        )
        parts[_kept_aside(*key)].append(made)
    return parts


def development_reviews():
    """Return the reviews that were kept aside and have labels for their clauses."""
    return [replace(review, targets=()) for review in labelled_reviews()[1] if review.clauses]


def development_requests():
    """Return the Huawei reviews that were kept aside, with Wei et al.'s label."""
    aside = ((text, asks) for text, asks in asking("huawei").items() if _kept_aside(HUAWEI, text))
    return [whole(text, request=float(asks)) for text, asks in aside]
