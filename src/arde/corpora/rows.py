"""From rows of (text, aspect, label) to examples, with a note on each row that is not usable."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arde.core.errors import ArdeError, shorten
from arde.core.types import Example, Span, Target
from arde.corpora.labels import label_key, label_meanings
from arde.corpora.spans import Checker
from arde.text.cleaning import clean
from arde.text.terms import find_terms


class LabelledRow(NamedTuple):
    place: str
    text: str
    term: str  # empty for a text that has no aspect
    label: object
    start: int | None = None
    ordinal: int | None = None  # which occurrence, from 0


def examples_from_rows(
    path: Path, rows: Sequence[LabelledRow], checker: Checker, *, exhaustive: bool
) -> list[Example]:
    keys = {label_key(row.label) for row in rows if row.term}
    meanings = label_meanings(str(path), keys, checker.labels)
    by_text: dict[str, dict[Span, Target]] = {}
    incomplete = set()
    for number, row in enumerate(rows, 1):
        targets, where = by_text.setdefault(row.text, {}), f"{path}, {row.place}"
        if not row.term:
            continue
        try:
            if not label_key(row.label):
                raise ArdeError(f"{where}: it has no label. Add one.")
            start, end = span = _find(row, where, checker)
        except ArdeError as error:
            checker.notes.append(f"{error} The row is left out.")
            incomplete.add(row.text)
            continue
        if label_key(row.label) not in meanings:
            raise ArdeError(
                f"{where}: the label {shorten(row.label)} is unknown. Correct it, or say what it "
                f"means, for example: --labels {label_key(row.label)[:40]}=positive"
            )
        sentiment = meanings[label_key(row.label)]
        if span in targets and targets[span].sentiment != sentiment:
            sentiment = None
            checker.notes.append(f"{where}: an earlier row labels it otherwise; neither is used.")
        elif sentiment is None:
            checker.notes.append(
                f"{where}: {shorten(row.term)} is a conflict; its label is unused."
            )
        targets[span] = Target(start=start, end=end, sentiment=sentiment, key=str(number))
    return [
        Example(
            text=text, targets=tuple(t.values()), exhaustive=exhaustive and text not in incomplete
        )
        for text, t in by_text.items()
    ]


def _find(row: LabelledRow, where: str, checker: Checker) -> Span:
    if row.start is not None:
        return checker.span(row.text, row.term, row.start, row.start + len(row.term), where)
    [spans] = find_terms(clean(row.text), [clean(row.term)])
    spans = [span for span in spans if row.text[slice(*span)].lower() == row.term.lower()] or spans
    if row.ordinal is not None or not spans:
        # SetFit counts exact substrings, even inside another word. So do scripts without spaces.
        starts = [i for i in range(len(row.text)) if row.text.startswith(row.term, i)]
        if len(starts) > (row.ordinal or 0) and (row.ordinal is not None or not row.term.isascii()):
            spans = [(start, start + len(row.term)) for start in starts]
    term = shorten(row.term)
    if not spans:
        raise ArdeError(f"{where}: {term} is not in the text. Spell it as the text does.")
    if row.ordinal is None and len(spans) > 1:
        raise ArdeError(f"{where}: {term} occurs {len(spans)} times. Add a start or an ordinal.")
    if not 0 <= (row.ordinal or 0) < len(spans):
        raise ArdeError(f"{where}: {term} has no occurrence {row.ordinal}. Count from 0.")
    return spans[row.ordinal or 0]
