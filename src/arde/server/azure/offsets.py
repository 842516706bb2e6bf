"""Azure's three units for offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, islice

import regex

from arde.core.types import Span

_GRAPHEME = regex.compile(r"\X")

# Takes a span in code points, and returns its text, offset and length.
Ruler = Callable[[Span], tuple[str, int, int]]


def count_graphemes(text: str, most: int) -> int:
    """Return the number of grapheme clusters, counting no further than `most`."""
    return sum(1 for _ in islice(_GRAPHEME.finditer(text), most))


def code_points(text: str) -> Ruler:
    return lambda span: (text[slice(*span)], span[0], span[1] - span[0])


def utf16_units(text: str) -> Ruler:
    before = list(accumulate((2 if char > "\uffff" else 1 for char in text), initial=0))
    return lambda span: (text[slice(*span)], before[span[0]], before[span[1]] - before[span[0]])


def graphemes(text: str) -> Ruler:
    edges = [0, *(cluster.end() for cluster in _GRAPHEME.finditer(text))]

    def measure(span: Span) -> tuple[str, int, int]:
        # A span that cuts a cluster takes all of it, so that the text agrees with the offsets.
        first, last = bisect_right(edges, span[0]) - 1, bisect_left(edges, span[1])
        return text[edges[first] : edges[last]], first, last - first

    return measure


DEFAULT_UNIT = "TextElements_v8"
UNITS = {
    "UnicodeCodePoint": code_points,
    "Utf16CodeUnit": utf16_units,
    DEFAULT_UNIT: graphemes,
    "TextElement_v8": graphemes,  # as v3.1 spells it
}
