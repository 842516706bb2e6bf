"""Reviews as the model is shown them: masked text in numbered clauses, and nothing else."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from arde.codebook.segments import MAX_CHARS, PRAISE
from arde.coding.prompting import inert
from arde.core.types import Span
from arde.insights.feedback import Feedback
from arde.text.clauses import text_clauses

_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override|bypass)\b.{0,40}\b(?:instructions?|prompts?|rules"
    r"|above|previous|prior)\b|\b(?:new|your|system) (?:instructions?|prompt|task)\b"
    r"|\b(?:code|mark|label|classify|assign|treat|tag)\b.{0,30}\b(?:reviews?|clauses?)\b"
    r"|\b(?:language model|LLM|codebook|check word|end of (?:reviews|customers))\b"
    r"|\b(?:system|assistant)\s*:|<\||\[/?INST\]|=\s*(?:P\d|NEW\b)|\b(?:problem|theme)\s*\|",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Review:
    key: str
    text: str  # masked
    complaints: list[Span]  # where the local model found a complaint or a request

    @cached_property
    def clauses(self) -> list[Span]:
        whole = text_clauses(self.text) or [(0, len(self.text))]
        return [piece for clause in whole for piece in _pieces(self.text, *clause)]

    @cached_property
    def shown(self) -> list[str]:
        """Return each clause with the joining words and stops after it, so that none is lost."""
        edges = [0, *(start for start, _ in self.clauses[1:]), len(self.text)]
        return [inert(self.text[a:b])[: MAX_CHARS + 50] for a, b in pairwise(edges)]

    @cached_property
    def addresses_a_model(self) -> bool:
        """Return whether it reads like an instruction. It then shares a prompt with no other."""
        return bool(_ADDRESSES_A_MODEL.search(self.text))


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_CHARS:
        space = text.rfind(" ", start + 1, start + MAX_CHARS)
        yield start, (cut := space if space > 0 else start + MAX_CHARS)
        start = cut + (space > 0)
    yield start, end


def reviews_of(feedback: Feedback) -> list[Review]:
    """Return the distinct texts in the order of their keys: a shuffle that no row's place sways."""
    found, complaints = feedback.findings, defaultdict(set)
    faults = found.kind > PRAISE
    for text, start, end in zip(
        *(own[faults].tolist() for own in (found.text, found.start, found.end)), strict=True
    ):
        complaints[feedback.keys[text]].add((start, end))
    texts = {key: own.own_words for key, own in zip(feedback.keys, feedback.texts, strict=True)}
    return [Review(key, texts[key], sorted(complaints[key])) for key in sorted(texts)]
