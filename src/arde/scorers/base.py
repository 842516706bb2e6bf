"""The one seam. How an aspect is hidden stays behind it; λ and the decision stay in front."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arde.core.errors import ArdeError
from arde.core.types import Array, Clause, Span
from arde.text.passages import WINDOW_BYTES


class Query(NamedTuple):
    """A sentence and its aspects. With None, the scorer finds them."""

    text: str
    spans: Sequence[Span] | None


@dataclass(frozen=True)
class Scores:
    """For n aspects: their spans, two (n, 3) distributions and the spans of their opinions."""

    spans: Sequence[Span]
    normal: Array
    context: Array
    opinions: Sequence[Sequence[Span]]
    clauses: Sequence[Clause] | None = None  # None from a model that does not judge them

    @staticmethod
    def of(spans: Sequence[Span], normal: Array, context: Array) -> "Scores":
        """From one context distribution for the whole sentence, and no opinions."""
        normal = np.reshape(normal, (len(spans), 3))
        return Scores(spans, normal, np.tile(context, (len(spans), 1)), [()] * len(spans))


NO_SCORES = Scores.of([], np.empty((0, 3)), np.empty(3))
Answers = Sequence[Scores | ArdeError]


class Scorer(ABC):
    finds_aspects = False
    sees_aspect = True
    window_bytes = WINDOW_BYTES
    batch_growth = 2  # a run's first batches are small, so that its first results come at once

    @abstractmethod
    def score(self, queries: Sequence[Query]) -> Answers:
        """One answer for each query. An error stands in for a query that alone has failed."""

    def score_batches(self, batches: Iterable[Sequence[Query]]) -> Iterator[Answers]:
        """Yield each batch's answers in turn. A scorer may take the next batch before it does."""
        return (self.score(queries) if queries else () for queries in batches)


def window_bytes(max_tokens: int) -> int:
    """The longest passage that is sure to fit, with room for special tokens."""
    return max(16, min(WINDOW_BYTES, max_tokens - 8))
