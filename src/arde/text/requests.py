"""The aspects that a caller asks about: terms, or exact spans."""

from collections.abc import Iterable
from numbers import Integral

from arde.core.errors import ArdeError, shorten
from arde.core.types import Span
from arde.text.cleaning import clean
from arde.text.terms import find_terms

Request = str | Span


def check_requests(aspects: object) -> list[Request] | None:
    if aspects is None:
        return None
    if isinstance(aspects, str | bytes) or not isinstance(aspects, Iterable):
        raise ArdeError(
            f"aspects is {shorten(aspects)}, but must be a list, such as ['battery', (14, 20)]."
        )
    return list(dict.fromkeys(map(_check, aspects)))


def _check(aspect: object) -> Request:
    match aspect:
        case str() if aspect.strip():
            return aspect
        case [Integral() as start, Integral() as end]:
            return int(start), int(end)
    raise ArdeError(
        f"The aspect {shorten(aspect)} is neither a term nor a (start, end) pair of whole numbers. "
        "Correct it or leave it out."
    )


def resolve_requests(text: str, requests: list[Request]) -> tuple[list[Span], list[str]]:
    """The spans to answer, in text order, and the terms that cleaned `text` lacks."""
    spans = {request for request in requests if not isinstance(request, str)}
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise ArdeError(
                f"The span ({start}, {end}) is empty or lies outside the text, which has "
                f"{len(text)} characters. Give 0 <= start < end <= {len(text)}."
            )
        if text[start:end].isspace():
            raise ArdeError(
                f"The span ({start}, {end}) holds only white space or markup. Point it at a word."
            )
    terms = [request for request in requests if isinstance(request, str)]
    missing = []
    for term, found in zip(terms, find_terms(text, [clean(term) for term in terms]), strict=True):
        spans.update(found)
        if not found:
            missing.append(term)
    return sorted(spans), missing
