"""The quotes behind a number, and the whole review behind a quote."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from arde.app.api import Part, Quote, QuoteQuery, Quotes, Review, ReviewText
from arde.app.refusals import RefusedError
from arde.app.view import KINDS, View
from arde.codebook.assign import CHUNK
from arde.codebook.encoder import unit
from arde.codebook.entries import OTHER
from arde.codebook.segments import COMPLAINT, PRAISE, REQUEST
from arde.core.types import Array, Sentiment
from arde.insights.feedback import Text
from arde.text.cleaning import clean
from arde.text.quotes import excerpt, readable

MOST_QUOTES = 500  # in one answer
_MAX_QUOTE, _CENTRE_SEGMENTS = 400, 300


def quote_of(view: View, finding: int) -> Quote:
    code, feedback = view.code(finding), view.feedback
    opinion = Sentiment.POSITIVE if code.kind & PRAISE else Sentiment.NEUTRAL
    return Quote(
        finding=finding,
        row=int(feedback.rows[feedback.findings.review[finding]]),
        text=excerpt(readable(feedback.clause(finding)), _MAX_QUOTE),
        aspect=readable(feedback.corpus.segments[feedback.findings.segment[finding]].phrase.term),
        sentiment=Sentiment.NEGATIVE if code.kind & COMPLAINT else opinion,
        request=bool(code.kind & REQUEST),
        theme=code.theme,
        problem=code.problem,
        pinned=code.pinned,
        corrected=finding in view.corrected.findings,
    )


def quotes_from_study(view: View, findings: Iterable[int]) -> list[Quote]:
    return [quote_of(view, int(view.from_study[finding])) for finding in findings]


def find_quotes(view: View, query: QuoteQuery) -> Quotes:
    found = view.feedback.findings
    id = view.state.root(query.id) if query.id and query.id != OTHER else query.id
    findings = view.members(id) if id else view.from_study
    findings = view.of_kind(findings, KINDS[query.kind] if query.kind else view.counted_kind(id))
    if query.unplaced and id:
        findings = findings[[view.code(f).problem is None for f in findings.tolist()]]
    elif query.unplaced:
        findings = np.intersect1d(findings, view.members(None))
    if query.rows is not None:
        findings = findings[np.isin(view.feedback.rows[found.review[findings]], query.rows)]
    if words := readable(query.words).casefold().split():
        clauses = (readable(view.feedback.clause(f)).casefold() for f in findings.tolist())
        findings = findings[[all(word in clause for word in words) for clause in clauses]]
    # A clause that complains of two things is one quote.
    clauses_at = found.text[findings].astype(np.int64) << 32 | found.start[findings]
    findings = findings[np.unique(clauses_at, return_index=True)[1]]
    start, limit = max(0, query.offset), min(max(0, query.limit), MOST_QUOTES)
    shown = findings[_order(view, findings, id, query.order)][start : start + limit]
    return Quotes(
        total=len(findings),
        reviews=len(np.unique(found.review[findings])),
        quotes=[quote_of(view, finding) for finding in shown.tolist()],
    )


def _order(view: View, findings: Array, id: str | None, order: str) -> Array:
    found, corpus = view.feedback.findings, view.feedback.corpus
    if order == "latest" or not len(findings):
        dates = [view.study.timeline.dates[review] for review in found.review[findings]]
        return np.lexsort((-findings, -np.array([day.toordinal() if day else 0 for day in dates])))

    def vectors(segments: Array) -> Array:
        read = view.embeddings.of(corpus.phrases(segments))
        return read.fault if id in view.state.problems else read.topic

    segments, places = np.unique(found.segment[findings], return_inverse=True)
    centre = unit(vectors(corpus.sample(segments, _CENTRE_SEGMENTS)).sum(axis=0))
    parts = np.split(segments, range(CHUNK, len(segments), CHUNK))
    scores = np.concatenate([vectors(part) @ centre for part in parts])[places]
    if order == "doubtful":  # nothing is doubtful that the analyst has placed
        pinned = np.array([view.code(finding).pinned for finding in findings.tolist()])
        return np.lexsort((scores, pinned))
    return np.argsort(-scores, kind="stable")


def review_of(view: View, row: int) -> Review:
    feedback, found, settings = view.feedback, view.feedback.findings, view.feedback.settings
    places = np.flatnonzero(feedback.rows == row)
    if not len(places):
        raise RefusedError("missing", f"Row {row} is not among the reviews that are counted.")
    review = int(places[0])
    findings = np.flatnonzero(found.review == review)
    cells = {
        column: feedback.columns[column][review]
        for column in (settings.date_column, settings.rating_column, settings.by)
        if column
    }
    cells |= {
        name: own[review]
        for name, own in feedback.first_files.items()
        if name in settings.compared and own[0] != own[len(feedback) - 1]
    }
    if settings.by:
        cells[settings.by] = feedback.shown_group(cells[settings.by])
    return Review(
        row=row,
        texts=[
            ReviewText(text.column, _parts(view, text, findings[found.text[findings] == index]))
            for index, text in enumerate(feedback.texts)
            if text.review == review
        ],
        cells=cells,
        quotes=[quote_of(view, finding) for finding in findings.tolist()],
    )


def _parts(view: View, own: Text, findings: Array) -> list[Part]:
    """Cut a text wherever a clause starts or ends, as a page counts characters in another way."""
    found, text = view.feedback.findings, clean(own.text)
    starts, ends = found.start[findings], found.end[findings]
    edges = (edge for span in own.left_out for edge in (span.start, span.end))
    cuts = sorted({0, len(text), *starts.tolist(), *ends.tolist(), *edges})
    return [
        Part(
            text[start:end],
            findings[(starts <= start) & (end <= ends)].tolist(),
            any(span.start <= start < span.end for span in own.left_out),
        )
        for start, end in pairwise(cuts)
    ]
