"""Finding the sentences of a review."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

import sentencex

from arde.core.types import Span
from arde.text.language import language_of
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
_REACH = 30  # characters that show whether a full stop is an abbreviation's


def trim(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends; empty if that is all it holds."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _starts(language: str, block: str) -> set[int]:
    return {found["start_index"] for found in sentencex.get_sentence_boundaries(language, block)}


def _abbreviated(line: str, cut: int, language: str | None) -> bool:
    """Return whether a full stop that ends a sentence in English ends none in this language."""
    if not language or language == "en":
        return False
    before = line[max(0, cut - _REACH) : cut].rstrip() + " "
    # sentencex never cuts before a lower-case word, which would hide the end of a casual sentence.
    probe = before + line[cut : cut + 1].upper() + line[cut + 1 : cut + _REACH]
    return len(before) in _starts("en", probe) - _starts(language, probe)


def _cuts(line: str, language: Callable[[], str | None]) -> list[int]:
    """A language's own rules only take cuts away, as they lack borrowed abbreviations."""
    cuts = set[int]()
    for block in _BLOCK.finditer(line):
        cuts.add(block.start())
        if _INNER_STOP.search(block[0]):
            cuts.update(block.start() + start for start in _starts("en", block[0]))
    cuts.update(match.end() for match in _CASUAL_END.finditer(line))
    stops = (cut for cut in cuts if line[max(0, cut - _REACH) : cut].rstrip().endswith("."))
    cuts -= {cut for cut in stops if _abbreviated(line, cut, language())}
    return sorted(cuts | {0, len(line)})


def sentences(text: str) -> Iterator[Span]:
    """Spans that together hold every visible character of cleaned text, in order."""
    language = cache(lambda: language_of(text))
    for line in _LINE.finditer(text):
        cuts = [0, len(line[0])] if "\n" in line[0] else _cuts(line[0], language)
        for left, right in pairwise(cuts):
            start, end = trim(text, line.start() + left, line.start() + right)
            if start < end:
                yield start, end
