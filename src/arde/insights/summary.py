"""Counting results by aspect and by topic, for the workbook's first sheets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from arde.core.record import AspectRecord, Record
from arde.insights.feedback import people
from arde.text.quotes import excerpt, readable
from arde.text.terms import bare_term, fold_term

NO_TOPIC = "(no topic)"
_MAX_NAME = 60
_MAX_WORDINGS = 200  # kept for each aspect, so that memory does not grow with the input
# A few words that do not break off in mid-phrase.
_STANDS_ALONE = re.compile(r"(?:\S{1,20} ){0,3}(?!(?:a|an|and|for|in|my|of|the|to|with)$)\S{1,20}")


def aspect_key(aspect: AspectRecord) -> str:
    return fold_term(readable(aspect.term))


@cache
def share_interval(hits: int, total: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    return float(low), float(high)


@dataclass(slots=True)
class Tally:
    positive: int = 0
    neutral: int = 0
    negative: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    opinions: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, spelling: str, aspect: AspectRecord) -> None:
        sentiment = aspect.sentiment
        setattr(self, sentiment, getattr(self, sentiment) + 1)
        self.spellings[spelling] += 1
        for opinion in aspect.opinions:
            wording = readable(opinion.text).lower()
            if _STANDS_ALONE.fullmatch(wording):
                self.opinions[sentiment, wording] += round(100 * aspect.confidence)
        if len(self.opinions) > 2 * _MAX_WORDINGS:
            self.opinions = Counter(dict(self.opinions.most_common(_MAX_WORDINGS)))

    @property
    def name(self) -> str:
        return excerpt(self.spellings.most_common(1)[0][0], _MAX_NAME)

    @property
    def mentions(self) -> int:
        return self.positive + self.neutral + self.negative

    def typical(self, sentiment: str) -> list[str]:
        """Three opinion wordings with this sentiment: the commonest, weighted by confidence."""
        return [text for (kind, text), _ in self.opinions.most_common() if kind == sentiment][:3]

    def negative_interval(self) -> tuple[float, float]:
        """Return the 95% Wilson interval for the share of mentions that are negative."""
        return share_interval(self.negative, self.mentions)


class Summary:
    def __init__(self) -> None:
        self.aspects: dict[str, Tally] = defaultdict(Tally)
        self._topics: dict[str, Tally] = defaultdict(Tally)
        self.reviews = self.blank = self.without_aspect = self.failed = 0

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Summary":
        summary = cls()
        for person in people(records):
            summary._add(person)
        return summary

    def _add(self, person: Sequence[Record]) -> None:
        answered = [record for record in person if record.answered and not record.error]
        aspects = [aspect for record in answered if record.readable for aspect in record.aspects]
        failed = any(record.error for record in person)
        self.reviews += 1
        self.failed += failed
        self.blank += not answered and not failed
        self.without_aspect += bool(answered) and not aspects
        for aspect in aspects:
            self.aspects[aspect_key(aspect)].add(bare_term(readable(aspect.term)), aspect)
            topic = aspect.topic or NO_TOPIC
            self._topics[topic].add(topic, aspect)

    @property
    def topics(self) -> dict[str, Tally]:
        """Empty unless some aspect has a topic."""
        return self._topics if self._topics.keys() - {NO_TOPIC} else {}

    def totals(self) -> dict[str, int]:
        return {
            "Reviews": self.reviews,
            "Aspect mentions": sum(tally.mentions for tally in self.aspects.values()),
            "Reviews with no aspect found": self.without_aspect,
            "Blank reviews": self.blank,
            "Rows with an error": self.failed,
        }
