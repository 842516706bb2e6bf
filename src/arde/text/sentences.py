"""Finding the sentences of a review."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from arde.core.types import Span
from arde.text.scripts import STOPS

# A line, or a heading such as "Cons:" with the short items under it, which mean nothing alone.
_LINE = re.compile(
    r"^[^\n.!?]{1,30}: {0,9}(?:\n\n?[^\n:]{0,9}[^\s:][^\n:]{0,40}$){1,8}|[^\n]+", re.MULTILINE
)
_INNER_STOP = re.compile(rf"[.!?{STOPS}][^\w.!?{STOPS}]*\w")
# Ends that sentencex passes over: before a lower-case word, and with the space left out.
_CASUAL_END = re.compile(
    r"(?<=[a-z]{3})(?<!\betc)(?<!\bapprox)(?<!\bincl)(?<!\besp)(?<!\blbs)(?<!\bmin)(?<!\bhrs)"
    r"(?<!\bmrs)(?<!\bMiss)(?<!\bProf)(?:[.!?] +(?=[a-z])|[.!?](?=[A-Z][a-z]))"
    r"|(?<=[!?]) +(?=[a-z])"
)
# sentencex looks ahead for closing quotes, which is slow on a very long line.
_BLOCK = re.compile(r".{1,4000}$|.{1,4000}[.!?] |.{1,4000} |.{1,4000}")


def trim(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends; empty if that is all it holds."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _cuts(line: str) -> list[int]:
    cuts = {0, len(line)}
    for block in _BLOCK.finditer(line):
        cuts.add(block.start())
        if _INNER_STOP.search(block[0]):
            found = sentencex.get_sentence_boundaries("en", block[0])
            cuts.update(block.start() + sentence["start_index"] for sentence in found)
    cuts.update(match.end() for match in _CASUAL_END.finditer(line))
    return sorted(cuts)


def sentences(text: str) -> Iterator[Span]:
    """Spans that together hold every visible character of cleaned text, in order."""
    for line in _LINE.finditer(text):
        cuts = [0, len(line[0])] if "\n" in line[0] else _cuts(line[0])
        for left, right in pairwise(cuts):
            start, end = trim(text, line.start() + left, line.start() + right)
            if start < end:
                yield start, end
