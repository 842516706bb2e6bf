"""SemEval-2014 and MAMS XML."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from arde.core.errors import ArdeError
from arde.core.types import Example, Span, Target
from arde.corpora.labels import parse_sentiment
from arde.corpora.spans import Checker


def _sentences(path: Path) -> list[Element]:
    try:
        return ElementTree.parse(path).findall(".//sentence")
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise ArdeError(f"{path} is not usable XML: {error}. Correct the file.") from None


def read_semeval(path: Path, checker: Checker) -> list[Example]:
    examples = []
    for number, sentence in enumerate(_sentences(path), 1):
        text = sentence.findtext("text") or ""
        name = sentence.get("id", str(number))
        targets = tuple(
            _target(text, term, f"{name}_{index}", f"{path}, sentence {number}", checker)
            for index, term in enumerate(sentence.iter("aspectTerm"))
        )
        examples.append(Example(text=text, targets=targets))
    return examples


def read_categories(path: Path) -> list[tuple[str, set[str]]]:
    """Each sentence with its aspect categories, as MAMS-ACSA marks them."""
    return [
        (s.findtext("text") or "", {c.attrib["category"] for c in s.iter("aspectCategory")})
        for s in _sentences(path)
    ]


def _target(text: str, term: Element, key: str, where: str, checker: Checker) -> Target:
    try:
        given = term.attrib["term"], int(term.attrib["from"]), int(term.attrib["to"])
    except (KeyError, ValueError):
        raise ArdeError(
            f"{where}: an aspectTerm needs a term and whole numbers for from and to. Add them."
        ) from None
    start, end = checker.span(text, *given, where)
    implicit = term.get("implicit_sentiment")
    return Target(
        start=start,
        end=end,
        sentiment=parse_sentiment(term.get("polarity"), where),
        opinions=_opinions(text, term.get("opinion_words", ""), start),
        implicit=None if implicit is None else implicit.lower() == "true",
        key=key,
    )


def _opinions(text: str, words: str, near: int) -> tuple[Span, ...] | None:
    """The file gives opinion words without offsets, so take their nearest occurrence."""

    def nearest(phrase: str) -> Span | None:
        matches = re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE)
        return min((m.span() for m in matches), key=lambda s: abs(s[0] - near), default=None)

    if not words.strip():
        return None
    if whole := nearest(words.strip()):
        return (whole,)
    return tuple(sorted({span for word in words.split() if (span := nearest(word))})) or None
