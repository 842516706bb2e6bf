"""Checking offsets, and repairing those that do not spell their term."""

import re
from difflib import SequenceMatcher
from pathlib import Path

from arde.core.errors import ArdeError, shorten
from arde.core.types import Span
from arde.corpora.labels import LabelMap
from arde.tables.decoding import decode


def read_lines(path: Path) -> list[tuple[int, str]]:
    return list(enumerate(decode(path.read_bytes()).split("\n"), 1))


class Checker:
    """What a reader is told about labels, and what it has to tell the user."""

    def __init__(self, labels: LabelMap) -> None:
        self.labels = labels
        self.notes: list[str] = []
        self.repairs = 0

    def span(self, text: str, term: str, start: int, end: int, where: str) -> Span:
        """The given offsets, or else the nearest place that spells the term."""
        if term.strip() and 0 <= start < end <= len(text) and text[start:end] == term:
            return start, end
        loose = r"\s*".join(re.escape(char) for char in term if not char.isspace())
        found = [match.span() for match in re.finditer(loose, text, re.IGNORECASE) if match[0]]
        if found:
            self.repairs += 1
            return min(found, key=lambda span: abs(span[0] - start))
        # The sentence and the term may spell the word differently ("delivary").
        if 0 <= start < end <= len(text) and term.strip():
            similarity = SequenceMatcher(None, term.lower(), text[start:end].lower()).ratio()
            if similarity >= 0.8:
                self.repairs += 1
                return start, end
        raise ArdeError(
            f"{where}: the term {shorten(term)} is not in {shorten(text)}. "
            "Correct the term or the text."
        )
