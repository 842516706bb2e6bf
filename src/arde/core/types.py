"""The values that modules exchange. All offsets count code points, with the end excluded."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from numpy.typing import NDArray

Span = tuple[int, int]
Array = NDArray[Any]
# Told the share of a job that is done, from 0 to 1.
Progress = Callable[[float], None]


class Sentiment(StrEnum):
    POSITIVE = "positive"
    NEUTRAL = "neutral"
    NEGATIVE = "negative"


# The column order of every distribution.
LABELS = tuple(Sentiment)


class Opinion(NamedTuple):
    """Words that carry the opinion about an aspect."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Aspect:
    """One mention of something, and what the text thinks of it."""

    term: str
    start: int
    end: int
    sentiment: Sentiment
    confidence: float
    normal: dict[Sentiment, float]
    context: dict[Sentiment, float]
    opinions: list[Opinion] = field(default_factory=list)
    topic: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Finding:
    """One opinion: its clause, its sentiment, and its aspect if the text names one."""

    text: str
    start: int
    end: int
    aspect: Aspect | None
    sentiment: Sentiment
    confidence: float
    request: bool = False
    topic: str | None = None
    theme: str | None = None
    problem: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Document:
    """The result for one text."""

    text: str
    aspects: list[Aspect]
    not_mentioned: list[str]
    calibrated: bool
    findings: list[Finding] = field(default_factory=list)
    language: str | None = None  # ISO 639-1; None where the text is too short to tell
    readable: bool = True  # False for a language that the model is known not to read


class Clause(NamedTuple):
    """A stretch of text, and the chance that it praises, complains or asks. None is unknown."""

    start: int
    end: int
    praise: float | None = None
    complaint: float | None = None
    request: float | None = None
    exact: bool = True  # False for a label of a longer stretch, which teaches no clause's edge

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def chances(self) -> tuple[float | None, ...]:
        return self.praise, self.complaint, self.request

    def shifted(self, by: int) -> "Clause":
        return self._replace(start=self.start + by, end=self.end + by)


@dataclass(frozen=True, kw_only=True, slots=True)
class Target:
    """A labelled aspect. None marks what its source does not say."""

    start: int
    end: int
    sentiment: Sentiment | None  # None for "conflict": an aspect, but with no single label
    opinions: tuple[Span, ...] | None = None
    implicit: bool | None = None
    tagged: bool | None = True  # whether the tagger should find it
    soft: tuple[float, ...] | None = None  # a teacher's distribution, learnt in place of the label
    key: str | None = None  # the row's name in its file
    group: str | None = None  # ARTS: the source example
    variant: str | None = None  # ARTS: how the source example was changed

    @property
    def span(self) -> Span:
        return self.start, self.end

    def shifted(self, by: int) -> "Target":
        opinions = self.opinions and tuple((a + by, b + by) for a, b in self.opinions)
        return replace(self, start=self.start + by, end=self.end + by, opinions=opinions)


@dataclass(frozen=True, kw_only=True, slots=True)
class Example:
    """A labelled text."""

    text: str
    targets: tuple[Target, ...]
    exhaustive: bool = True  # every aspect is marked, so the rest of the text holds none
    clauses: tuple[Clause, ...] = ()
    share: float = 1.0  # the chance that an epoch of the robust recipe draws it

    @property
    def labelled(self) -> list[Target]:
        return [target for target in self.targets if target.sentiment is not None]

    @property
    def label_count(self) -> int:
        """Return how many aspects have a label or, where none has, how many clauses."""
        return len(self.labelled) or len(self.clauses)

    @property
    def marked(self) -> list[Target]:
        """Return the aspects: the targets, less the plain nouns that only a teacher has judged."""
        return [target for target in self.targets if target.tagged is not False]


def count_labelled(examples: Iterable[Example]) -> int:
    return sum(example.label_count for example in examples)


def overlap(left: Span, right: Span) -> bool:
    return left[0] < right[1] and right[0] < left[1]
