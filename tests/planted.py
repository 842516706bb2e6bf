"""Results made without a model, with a story planted in them."""

import random
from datetime import date, timedelta

from arde.core.record import FindingRecord, Record
from arde.core.types import Sentiment
from arde.insights.settings import Settings
from arde.workflow.stages import study_of

CHARGED = ["I was charged twice", "They charged my card twice", "We got charged twice again"]
LATE = ["The delivery was late", "My delivery came three days late", "Delivery was very late"]
CRASH = ["The app keeps crashing", "The app crashes on start", "App crashes every time"]
RUDE = ["The staff were rude", "Rude staff at the desk", "The staff are so rude to us"]
TASTY = ["The food is delicious", "Tasty food", "The pizza tastes lovely"]
DARK = ["Please add a dark mode", "I wish there was a dark mode"]
_MARKS = {"-": Sentiment.NEGATIVE, "+": Sentiment.POSITIVE, "?": Sentiment.NEUTRAL}


def review(row, *clauses, topic=None, **fields):
    """A clause that starts with - complains, with + praises and with ? asks. Others are facts."""
    text, findings = "", []
    for clause in clauses:
        sentiment = _MARKS.get(clause[0])
        words = clause[1:] if sentiment else clause
        if sentiment:
            place = {"start": len(text), "end": len(text) + len(words), "topic": topic}
            asks = sentiment is Sentiment.NEUTRAL
            findings.append(
                FindingRecord(
                    text=words, sentiment=sentiment, confidence=0.9, request=asks, **place
                )
            )
        text += f"{words}. "
    given = {"text": text.strip(), "fields": fields, "findings": findings, "answered": bool(text)}
    return Record(model="test", lambda_=0.5, row=row, text_column="review", **given)


def year_of_reviews(count=2000, seed=0):
    """Being charged twice goes from 2% to 10% in September and costs a star. Only Leeds is rude."""
    rng, records = random.Random(seed), []
    for row in range(1, count + 1):
        day = date(2026, 1, 1) + timedelta(days=365 * (row - 1) // count)
        shop = rng.choice(["Leeds", "York", "Hull"])
        clauses, rating = [], rng.choice([3, 4, 5, 5])
        for wordings, mark, chance, cost in (
            (CHARGED, "-", 0.1 if day.month >= 9 else 0.02, 1),
            (LATE, "-", 0.15, 0),
            (CRASH, "-", 0.04, 2),
            (RUDE, "-", 0.12 * (shop == "Leeds"), 0),
            (TASTY, "+", 0.4, 0),
            (DARK, "?", 0.03, 0),
            (["Awful", "Terrible app", "Really bad"], "-", 0.25, 0),
        ):
            if rng.random() < chance:
                clauses.append(mark + rng.choice(wordings))
                rating -= cost
        fields = {"date": str(day), "shop": shop, "rating": max(1, rating)}
        records.append(review(row, *clauses, f"Order {row}", **fields))
    return records


def studied(records, **asked):
    return study_of(records, Settings(threads=1, **asked))


def rows_saying(records, wordings):
    return [r.row for r in records if any(f.text in wordings for f in r.findings)]
