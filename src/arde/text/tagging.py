"""Between character spans and the per-token tags that a model learns."""

from collections.abc import Iterable, Iterator

import numpy as np

from arde.text.inputs import Tokens
from arde.text.sentences import trim
from arde.types import Array, Span, Target

OUTSIDE, BEGIN, INSIDE = range(3)
IGNORED = -100


def encode_tags(tokens: Tokens, targets: Iterable[Target], exhaustive: bool) -> Array:
    """BIO tags. Where only some aspects are marked, the other tokens teach nothing."""
    tags = np.full(len(tokens.ids), IGNORED)
    if exhaustive:
        tags[slice(*tokens.content)] = OUTSIDE
    for target in targets:
        start, end = tokens.covering(target.span)
        if target.tagged:
            tags[start:end] = INSIDE
            tags[start] = BEGIN
        elif target.tagged is None:
            tags[start:end] = IGNORED
    return tags


def _words(tokens: Tokens) -> Iterator[tuple[int, Span]]:
    """Each word's first token and character span."""
    first, stop = tokens.content
    for index in range(first + 1, stop + 1):
        if index == stop or tokens.words[index] != tokens.words[first]:
            yield first, (tokens.offsets[first][0], tokens.offsets[index - 1][1])
            first = index


def decode_spans(text: str, tokens: Tokens, chosen: Array, begins: Array) -> list[Span]:
    """Runs of whole words whose first token is `chosen`; `begins` starts a new run."""
    if not chosen.any():
        return []
    runs: list[list[int]] = []
    open_run = False
    for token, (start, end) in _words(tokens):
        if chosen[token] and open_run and not begins[token]:
            runs[-1][1] = end
        elif chosen[token]:
            runs.append([start, end])
        open_run = bool(chosen[token])
    spans = (_tidy(text, start, end) for start, end in runs)
    return [span for span in spans if any(map(str.isalnum, text[slice(*span)]))]


def decode_aspects(text: str, tokens: Tokens, tags: Array, threshold: float) -> list[Span]:
    """The aspect spans, from (tokens, 3) tag probabilities."""
    chosen = 1 - tags[:, OUTSIDE] > threshold
    return decode_spans(text, tokens, chosen, tags[:, BEGIN] > tags[:, INSIDE])


def _tidy(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return trim(text, end - len(part.lstrip(" ,.;:-/!?")), start + len(part.rstrip(" ,.;:-/!?(")))
