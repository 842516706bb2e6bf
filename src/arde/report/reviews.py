"""The reviews that the report holds, with their findings, and the rows that it leaves out."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import Any

import numpy as np

from arde.core.types import Array, Span
from arde.insights.feedback import Feedback
from arde.insights.study import Study
from arde.report.sampling import Sample
from arde.text.cleaning import clean
from arde.text.quotes import excerpt

TEXT_BYTES, UNREAD_BYTES = 5_500_000, 1_000_000
MAX_TEXT = 6000  # of a longer text, only the findings' clauses are kept
_MAX_FINDINGS, _MAX_CLAUSE = 200, 400
_GAP = " … "

Facts = tuple[int, str | None, float | None]  # a row's group, date and rating


def sampled_reviews(
    study: Study, members: Sequence[Array], typical: Set[tuple[int, int]]
) -> list[Any]:
    """Return rows of: review, row, text, findings and, if there are any, the parts left out.

    A finding is: start, end, kind, its subjects, and those of them that it is typical of.
    A part is: start, end, reason.
    `members` holds each subject's findings, and `typical` pairs of a subject and a finding.
    """
    feedback, findings = study.feedback, study.feedback.findings
    subjects: list[tuple[int, ...]] = [()] * len(findings.kind)
    for subject, own in enumerate(members):
        for finding in own.tolist():
            subjects[finding] += (subject,)
    typical_of = {f: [s for s in subjects[f] if (s, f) in typical] for _, f in typical}
    quoted = {int(findings.review[finding]) for _, finding in typical}
    unexplained = set(study.unexplained.tolist())
    # Lists, as an array is slow to read one item at a time.
    first_text = _firsts([text.review for text in feedback.texts], len(feedback))
    first_finding = _firsts(findings.text, len(feedback.texts))
    spans = list(zip(findings.start.tolist(), findings.end.tolist(), strict=True))
    kinds, groups, rows = (
        a.tolist() for a in (findings.kind, study.groups.of_review, feedback.rows)
    )
    narrow = len(study.themes) + len(study.problems) + len(study.requests)
    sample = Sample(TEXT_BYTES)
    for review in sorted(range(len(feedback)), key=lambda review: review not in quoted):
        texts = range(first_text[review], first_text[review + 1])
        text, placed, left_out = _joined(feedback, texts, first_finding, spans)
        found = [
            [*span, kinds[f], subjects[f], typical_of.get(f, [])] for f, span in placed.items()
        ]
        # Reviews are kept for the rarest thing that they say: later subjects are the narrower.
        about = max((s for f in placed for s in subjects[f] if s < narrow), default=None)
        stratum = about, groups[review], review in unexplained
        item = [review, rows[review], text, found, *([left_out] if left_out else [])]
        sample.offer(review if review in quoted else stratum, item)
    return sorted(sample.items())


def _firsts(owners: Sequence[int] | Array, count: int) -> list[int]:
    """Return where each owner's items start, and after the last where they end."""
    return list(np.searchsorted(owners, np.arange(count + 1)).tolist())


def unread_rows(study: Study) -> list[Any]:
    """Return rows of: row, text, language, group, date, rating. Only a sample has its text."""
    sample = Sample(UNREAD_BYTES)
    for index, row in enumerate(study.feedback.unread):
        sample.offer(row.language, (index, excerpt(clean(row.text), MAX_TEXT)))
    texts = dict(sample.items())
    return [
        [row.row, texts.get(index), row.language, *_facts(study, row.cells)]
        for index, row in enumerate(study.feedback.unread)
    ]


def silent_ratings(study: Study) -> list[Any]:
    """Return rows of: group, date, rating, and how many gave it with no readable comment."""
    columns = study.feedback.silent
    counts: Counter[Facts] = Counter()
    for cells, people in Counter(zip(*columns.values(), strict=True)).items():
        counts[_facts(study, dict(zip(columns, cells, strict=True)))] += people
    return [[*facts, people] for facts, people in counts.items() if facts[-1] is not None]


def _facts(study: Study, cells: dict[str | None, str]) -> Facts:
    settings, ratings = study.feedback.settings, study.ratings
    day = study.timeline.read(cells.get(settings.date_column, ""))
    rating = ratings.scale.value(cells[ratings.column]) if ratings else None
    return study.groups.place(cells.get(settings.by, "")), str(day) if day else None, rating


def _joined(
    feedback: Feedback, texts: range, first_finding: Sequence[int], clauses: Sequence[Span]
) -> tuple[str, dict[int, Span], list[Any]]:
    """Return a review's text columns as one text, with its findings and left-out parts."""
    whole = ""
    placed: dict[int, Span] = {}
    left_out = []
    for index in texts:
        _, column, text, parts = feedback.texts[index]
        whole += ("\n" if whole else "") + (f"{column}: " if len(texts) > 1 else "")
        own = range(first_finding[index], first_finding[index + 1])
        spans = {f: clauses[f] for f in own[:_MAX_FINDINGS]}
        if len(text) <= MAX_TEXT:
            placed |= {
                f: (len(whole) + start, len(whole) + end) for f, (start, end) in spans.items()
            }
            left_out += [[len(whole) + p.start, len(whole) + p.end, p.reason] for p in parts]
            whole += clean(text)
            continue
        whole += f"[Shortened from {len(text):,} characters] "
        left_out += [
            [len(whole) + p.start, len(whole) + min(p.end, _MAX_CLAUSE), p.reason]
            for p in parts
            if p.start < _MAX_CLAUSE
        ]
        whole += clean(text[:_MAX_CLAUSE])
        for finding, (start, end) in spans.items():
            clause = clean(text[start : min(end, start + _MAX_CLAUSE)])
            whole += _GAP + clause
            placed[finding] = len(whole) - len(clause), len(whole)
    return whole, placed, left_out
