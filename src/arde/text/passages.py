"""Cutting text into pieces that a model can read whole, and mapping spans onto them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from arde.core.types import Clause, Example, Span
from arde.text.cleaning import clean
from arde.text.sentences import sentences, trim

# No tokenizer makes more than about a token of a byte, so this fits a 512-token encoder.
WINDOW_BYTES = 480


class Passage(NamedTuple):
    """A sentence, or one of the overlapping windows of a long one.

    Each character is owned by one passage: the one that shows it with context on both sides.
    """

    start: int
    end: int
    own_start: int
    own_end: int


def _windows(text: str, start: int, end: int, limit: int) -> Iterator[Passage]:
    own_start = start
    while True:
        fits = len(text[start : min(end, start + limit)].encode()[:limit].decode(errors="ignore"))
        if start + fits >= end:
            yield Passage(start, end, own_start, end)
            return
        stop = _word_start(text, start + fits, fits // 8)
        next_start = _word_start(text, start + max(1, fits * 5 // 8), fits // 8)
        own_end = max(own_start, (next_start + stop) // 2)
        yield Passage(start, stop, own_start, own_end)
        start, own_start = next_start, own_end


def _word_start(text: str, position: int, reach: int) -> int:
    space = text.rfind(" ", position - reach, position)
    return space + 1 if space >= 0 else position


def passages(text: str, limit: int = WINDOW_BYTES) -> list[Passage]:
    """The passages of cleaned text, each at most `limit` bytes of UTF-8."""
    return [window for span in sentences(text) for window in _windows(text, *span, limit)]


def locate(text: str, parts: list[Passage], span: Span) -> list[tuple[int, Span]]:
    """Where a span is read: (passage index, span within that passage).

    That is one place, unless the span crosses sentences or outgrows a window. A span of white
    space has none.
    """
    start, end = trim(text, *span)
    if start == end:
        return []
    first = bisect_right(parts, start, key=lambda part: part.own_end)
    if end <= parts[first].end:
        return [(first, (start - parts[first].start, end - parts[first].start))]
    pieces = []
    for index in range(first, bisect_right(parts, end - 1, key=lambda part: part.own_start)):
        part = parts[index]
        left, right = trim(text, max(start, part.own_start), min(end, part.own_end))
        if left < right:
            pieces.append((index, (left - part.start, right - part.start)))
    return pieces


def split_examples(examples: Iterable[Example], limit: int = WINDOW_BYTES) -> list[Example]:
    """Cut labelled texts as inference does, so that a model trains on what it will be shown."""
    return [piece for example in examples for piece in _split_example(example, limit)]


def _split_example(example: Example, limit: int) -> Iterator[Example]:
    text, placed = clean(example.text), set[Clause]()
    for part in passages(text, limit):
        size = part.end - part.start
        touching = [t for t in example.targets if t.start < part.end and t.end > part.start]
        targets = []
        for target in (t.shifted(-part.start) for t in touching):
            opinions = target.opinions and tuple(
                (max(a, 0), min(b, size)) for a, b in target.opinions if a < size and b > 0
            )
            start, end = max(target.start, 0), min(target.end, size)
            targets.append(replace(target, start=start, end=end, opinions=opinions))
        clauses = tuple(
            clause.shifted(-part.start)
            for clause in example.clauses
            if part.start <= clause.start and clause.end <= part.end
        )
        placed.update(clause.shifted(part.start) for clause in clauses)
        if targets or clauses or example.exhaustive:
            piece = text[part.start : part.end]
            yield replace(example, text=piece, targets=tuple(targets), clauses=clauses)
    # A label of several sentences does not say which one earned it, so they are learnt together.
    for clause in example.clauses:
        piece = text[slice(*clause.span)]
        if clause not in placed and len(piece.encode()) <= limit:
            whole = clause.shifted(-clause.start)._replace(exact=False)
            yield Example(text=piece, targets=(), exhaustive=False, clauses=(whole,))
