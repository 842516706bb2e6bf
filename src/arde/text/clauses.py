"""Cutting a sentence into clauses, and finding the clause of an aspect."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from arde.core.types import Span, overlap
from arde.text.scripts import OPENERS, PAUSES, STOPS
from arde.text.sentences import sentences

# Other languages' joining words are left to the model: French "mais" is Portuguese for "more".
_CONTRAST = "but|however|although|though|whereas|except|yet"
_WEAK = "and|so|because|plus"
_CUT = re.compile(
    rf"(?P<strong>[;\n{STOPS}{PAUSES}]|[,.!?]\s|\s[-–—]+\s|\s(?=(?:{_CONTRAST})\s))"
    rf"|\s(?=(?:{_WEAK})\s)",
    re.IGNORECASE,
)
_EDGE = rf"\s,;.!?…–—{STOPS}{PAUSES}"
_JOINER = rf"(?:{_CONTRAST}|and|plus)"
_LEAD = re.compile(rf"(?:[{_EDGE}{OPENERS}•*]|-(?!\S)|{_JOINER}\b(?![-']))*", re.IGNORECASE)
_TRAIL = re.compile(  # the lookahead only saves time
    rf"(?![^{_EDGE}])(?:[{_EDGE}]|\s[-&]|\s(?:but|and|although)\b){{0,30}}$", re.IGNORECASE
)
_LEAST_WORDS = 3  # on each side of a weak cut, which otherwise parts "fish and chips"


def tidy_clause(text: str, start: int, end: int) -> Span:
    """Return a span without the joining words and punctuation at its ends. It may be empty."""
    lead, trail = _LEAD.match(text, start, end), _TRAIL.search(text, max(start, end - 60), end)
    assert lead and trail
    return lead.end(), max(lead.end(), trail.start())


def cut_at(text: str, cuts: Iterable[int]) -> list[Span]:
    """Return the clauses between cuts. A line break is always one."""
    breaks = (found.start() for found in re.finditer("\n", text))
    pieces = (
        tidy_clause(text, *piece) for piece in pairwise(sorted({0, *cuts, *breaks, len(text)}))
    )
    return [(start, end) for start, end in pieces if start < end]


def rule_clauses(text: str, whole: Sequence[Span] = ()) -> list[Span]:
    """Return a sentence's clauses by punctuation and joining words, cutting no span of `whole`."""
    found = [m for m in _CUT.finditer(text) if not any(a <= m.start() < b for a, b in whole)]
    edges = [0, *(match.end() for match in found), len(text)]

    def stands_alone(piece: Span) -> bool:
        long = len(text[slice(*piece)].split()) > _LEAST_WORDS
        return long or any(overlap(piece, span) for span in whole)

    alone = [stands_alone(piece) for piece in pairwise(edges)]
    return cut_at(
        text, (m.end() for i, m in enumerate(found) if m["strong"] or (alone[i] and alone[i + 1]))
    )


def text_clauses(text: str) -> list[Span]:
    """Return the clauses of a whole cleaned text, by rule."""
    return [
        (start + a, start + b)
        for start, end in sentences(text)
        for a, b in rule_clauses(text[start:end])
    ]


def touching(clauses: Sequence[Span], span: Span) -> range:
    """Return the indices of the clauses, which are in text order, that overlap a span."""
    first = bisect_right(clauses, span[0], key=lambda clause: clause[1])
    return range(first, bisect_left(clauses, span[1], key=lambda clause: clause[0]))


def clause_of(clauses: Sequence[Span], aspect: Span, opinions: Sequence[Span]) -> Span:
    """Return an aspect's clause, widened to its nearest opinion if that lies in another."""
    nearest = sorted(opinions, key=lambda span: abs(span[0] - aspect[0]))
    spans = [aspect, *(clauses[i] for i in touching(clauses, aspect))]
    if nearest and not any(overlap(span, opinion) for span in spans for opinion in opinions):
        spans += [nearest[0], *(clauses[i] for i in touching(clauses, nearest[0]))]
    return min(start for start, _ in spans), max(end for _, end in spans)
