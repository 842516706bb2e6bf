"""Finding the column of ratings, and reading its cells as they are written."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from arde.core.record import Cells
from arde.tables.answers import is_answer
from arde.tables.rating_words import strength_of
from arde.tables.table import cell_text, name_words

CODES = frozenset((77, 88, 97, 98, 99, 999))  # a survey's "don't know" and "refused"
_STAR = r"(?:stars?|stern(?:en?)?|étoiles?|estrell?as?|stell[ae]|ster(?:ren)?|[★⭐*])"
_NUMBER = re.compile(
    r"(?:rated )?(?P<number>[+-]?\d{1,3}(?:[.,]\d+)?(?:e[+-]?\d\d?)?)"
    rf"(?:(?: ?{_STAR})? ?(?:/|out of|of|von|sur|de|su|van) ?(?P<top>[3-7]|10|20|100)(?:[.,]0)?"
    r"| ?(?P<percent>%))?"
    rf"(?: ?(?:(?P<star>{_STAR})|points?))?"
    r"(?:(?: ?[-–:=.)] ?| \(?)(?P<label>[^\W\d][^\d)]*)\)?\D*)?"  # "10 - Extremely likely"
)
_LABEL_FIRST = re.compile(r"(?P<label>[^\W\d][^\d(]*)\((?P<number>\d{1,2})\)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_AS_DATE = re.compile(rf"(\d\d?)[-. ] ?({'|'.join(_MONTHS)})")  # what Excel makes of 4/5
_STARS = re.compile(r"([★⭐]{0,10})(½?)([☆✩]{0,10})")
_IN_WORDS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}  # Google's starRating
_UNRATED = re.compile(r"(?:not |un)?offered|(?:not |un)rated|no rating|.*unspecified")
# From the surest sign down.
_NAMES = (
    re.compile(r"\b(?:overall|nps|csat)\b"),
    re.compile(r"\b(?:ratings?|stars?|bewertung|sterne|étoiles|estrellas|valoración)\b"),
    re.compile(r"\b(?:score|rated?|recommend(?:ed|s)?|satisfaction|satisfied|zufriedenheit)\b"),
    re.compile(r"\b(?:grade|(?:schul|gesamt)?note|nota|punt\w+)\b|^how (?:was|were|happy) "),
)
_VERDICT = re.compile(r"\b(?:recommend(?:ed|s)?|satisfied|voted up|thumbs?(?: up| down)?$|liked$)")
_OTHER_NUMBER = re.compile(
    r"\b(?:id|count|num|number|votes?|helpful\w*|useful|likes|age|version|average|avg|mean|total"
    r"|confidence|sentiment|price|time|date|ratio|exchange|hotel class|has|is rated)\b"
)
_SCHOOL_YEAR = re.compile(r"\bgrade level\b|\b(?:what|which|your|school|pay|job)(?: \w+)? grade\b")


class Mark(NamedTuple):
    """What a cell says: a number, a label, or both."""

    number: float | None
    out_of: int | None = None
    strength: float | None = None  # of its label
    is_stars: bool = False


def read_mark(cell: object) -> Mark | None:
    return _read(cell_text(cell)[:100])


@lru_cache(maxsize=1 << 12)
def _read(cell: str) -> Mark | None:
    text = " ".join(cell.casefold().replace("\ufe0f", "").replace("−", "-").lstrip("'").split())
    text = re.sub(r"^5つ星のうち ?(.+)", r"\1/5", text)  # Amazon in Japanese
    if text and (stars := _STARS.fullmatch(text.replace(" ", ""))):
        full, half, empty = map(len, stars.groups())
        return Mark(full + half / 2, full + half + empty if full and empty else None, None, True)
    if dated := _AS_DATE.fullmatch(text):
        least, most = sorted((int(dated[1]), _MONTHS.index(dated[2]) + 1))
        return Mark(least, most) if most in (5, 10) else None
    if match := _NUMBER.fullmatch(text) or _LABEL_FIRST.fullmatch(text):
        part = match.groupdict()
        top = 100 if part.get("percent") else int(part.get("top") or 0) or None
        number = float(part["number"].replace(",", "."))
        return Mark(number, top, strength_of(part["label"] or ""), bool(part.get("star")))
    if spelt := _IN_WORDS.get(text.removesuffix("s").removesuffix(" star")):
        return Mark(spelt, is_stars="star" in text)
    strength = strength_of(text)
    return None if strength is None else Mark(None, strength=strength)


def is_unrated(cell: str) -> bool:
    """Return whether a cell says that no rating was given, as "N/A" and "Not offered" do."""
    return read_mark(cell) is None and (
        not is_answer(cell) or _UNRATED.fullmatch(name_words(cell)) is not None
    )


def asks_for_verdict(name: str) -> bool:
    """Return whether a column may hold yes or no, as `recommended` and `voted_up` do."""
    return _VERDICT.search(name_words(name)) is not None


def _evidence(name: str, cells: list[str]) -> tuple[int, ...] | None:
    """Return how surely a column holds ratings. The rows that follow may widen its range."""
    words = name_words(name)
    if _SCHOOL_YEAR.search(words) or (_OTHER_NUMBER.search(words) and "?" not in name):
        return None
    cells = [cell for cell in cells if not is_unrated(cell)]
    marks = [mark for cell in cells if (mark := read_mark(cell))]
    if len(marks) < 0.7 * len(cells):
        return None
    numbers = sorted(mark.number for mark in marks if mark.number is not None)
    named = [bool(pattern.search(words)) for pattern in _NAMES]
    spelt_out = bool(marks) and all(mark.is_stars or mark.out_of in (5, 10) for mark in marks)
    is_flag = all(number in (-1, 0, 1) for number in numbers) and (
        len(numbers) > 0 or len({mark.strength for mark in marks}) < 3
    )
    if not (any(named) or spelt_out or (is_flag and asks_for_verdict(name))):
        return None
    if (
        marks
        and is_flag
        and "?" in name
        and not asks_for_verdict(name)
        and not words.startswith("how")
    ):
        return None  # "Have you used the rating feature?"
    if not (marks or any(named[:3])):  # an empty "Note" is more likely for text
        return None
    if numbers and not (is_flag or spelt_out):
        is_probability = numbers[-1] <= 1
        # A forum's "score" counts votes: most are few, and some are very many.
        many = sum(number > 20 and number not in CODES for number in numbers)
        is_count = numbers[len(numbers) // 2] <= 10 and many > max(1, len(numbers) / 20)
        if is_probability or numbers[len(numbers) * 3 // 4] > 100 or (is_count and not named[1]):
            return None
    is_fine = not is_flag or named[1]  # a file that is sorted by stars opens with ones
    return bool(marks), is_fine, *named[:2], bool(numbers), *named[2:], spelt_out


def find_rating_column(
    sample: Sequence[Cells], questions: Mapping[str, str] | None = None
) -> str | None:
    """Return the column whose name, question or spelling shows ratings. Bare numbers never do."""
    evidence = {}
    for column in dict.fromkeys(column for fields in sample for column in fields):
        name = (questions or {}).get(column, column)
        cells = [text for fields in sample if (text := cell_text(fields.get(column)).strip())]
        if found := _evidence(name, cells):
            # Among equals, "Rating" is the whole and "Cleanliness rating" a part.
            evidence[column] = *found, -len(name_words(name).split())
    return max(evidence, key=evidence.__getitem__, default=None)
