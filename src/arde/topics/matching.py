"""Sorting findings into the user's topics."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache

from arde.core.types import Array, Finding
from arde.topics.by_coding import ByCoding
from arde.topics.by_examples import NO_TOPIC, ByExamples
from arde.topics.encoder import Encoder, Phrase, bundled_encoder
from arde.topics.phrases import phrases_of
from arde.topics.topic_set import TopicSet


class Topics:
    """Each finding is judged from its own clause, so nothing else in a file can change it."""

    def __init__(
        self, topics: TopicSet, threads: int | None = 1, encoder: Encoder | None = None
    ) -> None:
        self._encoder = encoder = encoder or bundled_encoder()
        self.names = topics.names
        self.examples = asdict(topics)
        self._rule = (
            ByCoding(topics, encoder, threads) if topics.coded else ByExamples(topics, encoder)
        )
        self.problem_topics = (
            self._rule.problem_topics if isinstance(self._rule, ByExamples) else {}
        )
        self._remembered = lru_cache(maxsize=16384)(self._assign)

    def of_findings(self, findings: Sequence[Finding]) -> list[str | None]:
        return [self._remembered(phrase) for phrase in phrases_of(findings)]

    def choose(self, phrases: Sequence[Phrase], vectors: Array) -> Array:
        """Return for each phrase an index into `names`, or NO_TOPIC."""
        return self._rule.choose(phrases, vectors)

    def _assign(self, phrase: Phrase) -> str | None:
        [index] = self.choose([phrase], self._encoder.vectors([phrase]))
        return None if index == NO_TOPIC else str(self.names[index])
