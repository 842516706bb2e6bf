"""Reading M-ABSA, whose files hold the same sentences line by line in eleven languages."""

import re
from typing import NamedTuple

from feedback_data import label_list, lines_of, typed

from arde.core.types import Example, Sentiment, Target
from arde.text.cleaning import clean
from arde.text.scripts import PAUSES, STOPS, UNSPACED

LANGUAGES = ("en", "de", "es", "fr", "pt", "nl", "ru", "tr", "ja", "zh", "ar")
DOMAINS = ("coursera", "food", "hotel")
# Its translation marked each term, and left spaces and brackets that would give the terms away.
_BRACKETED = re.compile(r"[(（\[]([^()（）\[\]]+?) ?\d[)）\]]")
_STRAY_SPACE = re.compile(
    rf"(?<=[{UNSPACED}{STOPS[:3]}{PAUSES[:3]}]) | (?=[{UNSPACED}{STOPS}{PAUSES},.])"
)
_LETTER = rf"[^\W{UNSPACED}]"


class Line(NamedTuple):
    text: str
    labels: list[tuple[str | None, str, str]] | None  # term, category, sentiment; None: unreadable

    @property
    def named(self):
        """Return each named term, in lower case, with each sentiment that it has."""
        return {(term.lower(), sentiment) for term, _, sentiment in self.labels if term}


def _tidy(words, language):
    if language == "en":
        return typed(words)
    return _STRAY_SPACE.sub("", " ".join(_BRACKETED.sub(r"\1", words).split()))


def parse_line(line, language):
    words, _, cell = line.partition("####")
    text, labels = clean(_tidy(words, language)).strip(), label_list(cell)
    if labels is None or any(len(label) != 3 for label in labels):
        return Line(text, None)
    return Line(
        text,
        [
            (None if term == "NULL" else _tidy(term, language), category, sentiment.lower())
            for term, category, sentiment in labels
        ],
    )


def read_lines(language, split, domains=DOMAINS):
    files = (f"m-absa/{domain}/{language}/{split}.txt" for domain in domains)
    return [parse_line(line, language) for file in files for line in lines_of(file)]


def _place(text, term):
    """Return the term's first place, widened to whole words: the model finds no part of one."""
    term = re.escape(term)
    before, after = (f"{_LETTER}*" * bool(re.match(_LETTER, end)) for end in (term[0], term[-1]))
    exact = re.search(rf"(?<!{_LETTER}){term}(?!{_LETTER})", text, re.IGNORECASE)
    found = exact or re.search(f"{before}{term}{after}", text, re.IGNORECASE)
    return found and found.span()


def as_example(line):
    """Return the line with its terms placed. It is not exhaustive if one cannot be."""
    said = {}
    for term, sentiment in line.named if line.labels else ():
        said.setdefault(_place(line.text, term), set()).add(sentiment)
    targets = [
        Target(start=span[0], end=span[1], sentiment=_only(said[span]))
        for span in sorted(filter(None, said))
    ]
    exhaustive = line.labels is not None and None not in said
    return Example(text=line.text, targets=tuple(targets), exhaustive=exhaustive)


def _only(sentiments):
    first, *others = sentiments
    return Sentiment(first) if not others and first in tuple(Sentiment) else None
