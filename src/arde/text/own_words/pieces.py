"""The lines and sentences of a message, and whose voice they are in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arde.core.types import Span
from arde.text.sentences import trim

FIRST_PERSON = re.compile(
    r"\b(?:I|[Mm][ye]|[Ii]'?m|ich|mein\w*|[Jj]e|mon|mi)\b|(?<![\w.])i\b(?!\.)"
)
_LINE = re.compile(r"\S[^\n]*")
# Mail programs wrap lines, so a break before a lower-case word ends no sentence.
_SENTENCE = re.compile(r"\S.*?(?:[.!?][\])\"]?(?=\s)|(?=\n(?! {0,9}[a-z]))|\Z)", re.DOTALL)


class Piece(NamedTuple):
    start: int
    end: int
    text: str  # with single spaces
    breaks: int  # the line breaks before it: 2 at the start of a paragraph

    @property
    def span(self) -> Span:
        return self.start, self.end


def _pieces(pattern: re.Pattern[str], text: str) -> list[Piece]:
    pieces: list[Piece] = []
    for found in pattern.finditer(text):
        start, end = trim(text, *found.span())
        breaks = min(2, text.count("\n", pieces[-1].end, start)) if pieces else 2
        pieces.append(Piece(start, end, " ".join(found[0].split()), breaks))
    return pieces


def lines_of(text: str) -> list[Piece]:
    return _pieces(_LINE, text)


def sentences_of(text: str) -> list[Piece]:
    """Unlike the sentences that a model reads, these run over wrapped lines."""
    return _pieces(_SENTENCE, text)


def blank(text: str, spans: Iterable[Span]) -> str:
    """Return the text with line breaks in place of the spans, so that no sentence crosses one."""
    kept, at = [], 0
    for start, end in sorted(spans):
        start, end = max(start, at), max(end, at)
        kept += [text[at:start], "\n" * (end - start)]
        at = end
    return "".join([*kept, text[at:]])
