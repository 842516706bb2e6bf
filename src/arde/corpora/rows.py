"""From rows of (text, aspect, label) to examples, with a note on each row that is not usable."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arde.core.errors import ArdeError, shorten
from arde.core.types import Clause, Example, Sentiment, Span, Target, overlap
from arde.corpora.labels import label_key, label_meanings
from arde.corpora.spans import Checker
from arde.text.clauses import text_clauses, tidy_clause
from arde.text.cleaning import clean
from arde.text.terms import find_terms


class LabelledRow(NamedTuple):
    place: str
    text: str
    term: str  # empty for an opinion that names no aspect or, with no label, a text that has none
    label: object
    start: int | None = None
    ordinal: int | None = None  # which occurrence, from 0
    clause: str = ""  # of an opinion that names no aspect; the default is the whole text
    request: bool | None = None


def examples_from_rows(
    path: Path, rows: Sequence[LabelledRow], checker: Checker, *, exhaustive: bool
) -> list[Example]:
    keys = {label_key(row.label) for row in rows if row.term or label_key(row.label)}
    meanings = label_meanings(str(path), keys, checker.labels)
    by_text: dict[str, dict[Span, Target]] = {}
    incomplete = set()
    unnamed: dict[str, dict[Span, list[tuple[Sentiment | None, bool | None]]]] = defaultdict(dict)
    for number, row in enumerate(rows, 1):
        targets, where = by_text.setdefault(row.text, {}), f"{path}, {row.place}"
        if not row.term and not label_key(row.label):
            continue
        try:
            if not label_key(row.label):
                raise ArdeError(f"{where}: it has no label. Add one.")
            start, end = span = _find(row, where, checker) if row.term else _clause(row, where)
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
        if not row.term:
            unnamed[row.text].setdefault(span, []).append((sentiment, row.request))
            continue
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
            text=text,
            targets=tuple(targets.values()),
            exhaustive=exhaustive and text not in incomplete,
            clauses=tuple(
                _judged(text, span, said, targets) for span, said in sorted(unnamed[text].items())
            ),
        )
        for text, targets in by_text.items()
    ]


def _clause(row: LabelledRow, where: str) -> Span:
    start = row.text.find(row.clause)
    if start < 0:
        raise ArdeError(f"{where}: {shorten(row.clause)} is not in the text. Copy it from there.")
    start, end = tidy_clause(clean(row.text), start, start + len(row.clause or row.text))
    if start == end:
        raise ArdeError(f"{where}: it has a label, but no text. Add the text.")
    return start, end


def _judged(
    text: str,
    span: Span,
    said: Sequence[tuple[Sentiment | None, bool | None]],
    targets: dict[Span, Target],
) -> Clause:
    """Return a stretch with the labels of all the rows about it, those of its aspects included."""
    sentiments = {sentiment for sentiment, _ in said}
    sentiments |= {target.sentiment for own, target in targets.items() if overlap(own, span)}
    praise, complaint = (
        float(None in sentiments or side in sentiments)  # a conflict is both
        for side in (Sentiment.POSITIVE, Sentiment.NEGATIVE)
    )
    request = max((float(asks) for _, asks in said if asks is not None), default=None)
    return Clause(
        *span, praise, complaint, request, exact=len(text_clauses(text[slice(*span)])) == 1
    )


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
