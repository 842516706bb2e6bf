"""Text as people type it: with typos, or with no punctuation. Every label stays on its words."""

import random
import re
import string
from collections.abc import Sequence
from dataclasses import replace

from arde.core.types import Example, Span, overlap

_WORD = re.compile(r"[A-Za-z]{4,}")
_STOP = re.compile(r"(?<=[\w)])[.,;!?]+(?=\s|$)|(?<=[a-z])'(?=[a-z])")

# text[start:end] becomes the string.
Edit = tuple[int, int, str]


def _edited(example: Example, edits: Sequence[Edit]) -> Example:
    """Return the example after edits in text order, or as it was if one would erase a label."""

    def moved(span: Span) -> Span:
        start, end = (
            place + sum(len(new) - (b - a) for a, b, new in edits if b <= place) for place in span
        )
        if start >= end or any(a < place < b for a, b, _ in edits for place in span):
            raise ValueError
        return start, end

    text = example.text
    for start, end, new in reversed(edits):
        text = text[:start] + new + text[end:]
    try:
        targets = tuple(
            replace(t, start=a, end=b, opinions=t.opinions and tuple(map(moved, t.opinions)))
            for t in example.targets
            for a, b in [moved(t.span)]
        )
        clauses = tuple(
            c._replace(start=a, end=b) for c in example.clauses for a, b in [moved(c.span)]
        )
    except ValueError:
        return example
    return replace(example, text=text, targets=targets, clauses=clauses)


def without_punctuation(example: Example) -> Example:
    return _edited(example, [(*found.span(), "") for found in _STOP.finditer(example.text)])


def _misspelt(word: str, rng: random.Random) -> str:
    i = rng.randrange(1, len(word))
    head, letter, tail = word[:i], word[i], word[i + 1 :]
    other = rng.choice("aeiou" if letter in "aeiou" else string.ascii_lowercase)
    dropped = head + tail
    return rng.choice(
        [
            *[dropped] * 4,
            word[1:],
            re.sub(r"(.)\1", r"\1", dropped if rng.random() < 0.3 else word),
            head + other + tail,
            head + letter * 2 + tail,
            head + letter * rng.randint(3, 5) + tail,
            head + tail[:1] + letter + tail[1:],
        ]
    )


def with_typos(example: Example, rng: random.Random, max_bytes: int) -> Example:
    """Return the example with up to two words misspelt, most often those that carry an opinion."""
    words = list(_WORD.finditer(example.text))
    if not words:
        return example
    opinions = [span for target in example.targets for span in target.opinions or ()]
    weights = [1 + 4 * any(overlap(word.span(), span) for span in opinions) for word in words]
    chosen = sorted(set(rng.choices(words, weights, k=rng.randint(1, 2))), key=re.Match.start)
    made = _edited(example, [(*word.span(), _misspelt(word[0], rng)) for word in chosen])
    return made if len(made.text.encode()) <= max_bytes else example
