"""The words around an aspect, for showing it to a person."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arde.core.types import Span
from arde.text.cleaning import clean
from arde.text.passages import locate, passages

_REACH = 140


class Quote(NamedTuple):
    before: str
    term: str
    after: str


def _spaced(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def excerpt(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + " …"


def readable(text: str) -> str:
    return _spaced(clean(text)).strip()


def quotes(text: str, spans: Sequence[Span]) -> Iterator[Quote]:
    """Each span inside its sentence, without markup and cut to a readable length."""
    cleaned = clean(text)
    parts = passages(cleaned) if spans else []
    for start, end in spans:
        places = locate(cleaned, parts, (start, end))
        left, right = (
            (parts[places[0][0]].start, parts[places[-1][0]].end) if places else (start, end)
        )
        before = _spaced(cleaned[left:start])
        if len(before) > _REACH:
            before = "… " + before[-_REACH:].split(" ", 1)[-1]
        term, after = _spaced(cleaned[start:end]), _spaced(cleaned[end:right])
        yield Quote(before, excerpt(term, _REACH), excerpt(after, _REACH))
