"""Finding the column of star ratings or 0 to 10 scores, and reading its cells."""

import re
from collections.abc import Sequence

from arde.core.record import Cells
from arde.tables.table import cell_text, name_words

_TOP = 10
_NUMBER = re.compile(
    r"(?:rated )?(\d{1,2}(?:[.,]\d+)?(?:e[+-]?\d\d?)?)"
    r"(?: ?(?:/|out of|of) ?(?:5|10)(?:[.,]0)?)?"
    r"(?: ?(?:stars?|sterne?|étoiles?|estrellas?|points?|[★⭐*]))?"
    r"(?:(?: ?[-–:=.)] ?| \(?)[^\W\d]\D*)?"  # a scale's label: "10 - Extremely likely"
)
_LABEL_FIRST = re.compile(r"[^\W\d][^\d(]*\((\d{1,2})\)")
_STARS = re.compile(r"[★⭐]{1,10}½?[☆✩]*")
_IN_WORDS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}  # Google's starRating
# From the surest sign down.
_NAMES = (
    re.compile(r"\b(?:overall|nps|csat)\b"),
    re.compile(r"\b(?:ratings?|stars?|bewertung|sterne|étoiles|estrellas|valoración)\b"),
    re.compile(r"\b(?:score|rated?|recommend|satisfaction|satisfied|grade|note|nota|punt\w+)\b"),
)
_OTHER_NUMBER = re.compile(
    r"\b(?:id|count|num|number|votes?|helpful\w*|useful|likes|thumbs|age|version|average|avg|mean"
    r"|confidence|sentiment|price|time|date|ratio|exchange|hotel class)\b"
)


def read_rating(cell: object) -> float | None:
    """Return the number from 0 to 10 that a cell gives, on its own scale."""
    text = " ".join(cell_text(cell)[:100].casefold().replace("\ufe0f", "").split())
    if _STARS.fullmatch(stars := text.replace(" ", "")):
        return len(stars.rstrip("½☆✩")) + 0.5 * ("½" in stars)
    match = _NUMBER.fullmatch(text) or _LABEL_FIRST.fullmatch(text)
    if match is None:
        return _IN_WORDS.get(text.removesuffix("s").removesuffix(" star"))
    number = float(match[1].replace(",", "."))
    return number if number <= _TOP else None


def _evidence(name: str, cells: list[str]) -> int:
    """Return how surely a column holds ratings, or 0."""
    words = name_words(name)
    if _OTHER_NUMBER.search(words) and "?" not in name:
        return 0
    ratings = [rating for cell in cells if (rating := read_rating(cell)) is not None]
    if len(ratings) < 0.7 * len(cells) or max(ratings, default=0) <= 1:  # a flag or a probability
        return 0
    spelt_out = all(re.search(r"[★⭐]|star|/ ?(?:5|10)$", cell) for cell in cells)
    named = [bool(pattern.search(words)) for pattern in _NAMES]
    return 8 * named[0] + 4 * named[1] + 2 * named[2] + spelt_out


def find_rating_column(sample: Sequence[Cells]) -> str | None:
    """Return the column whose name or spelling shows ratings. Bare numbers alone never do."""
    evidence = {}
    for column in dict.fromkeys(column for fields in sample for column in fields):
        cells = [text for fields in sample if (text := cell_text(fields.get(column)).strip())]
        evidence[column] = _evidence(column, cells)
    # Among equals, "Rating" is the whole and "Cleanliness rating" a part.
    best = max(evidence, key=lambda c: (evidence[c], -len(name_words(c).split())), default=None)
    return best if best is not None and evidence[best] else None
