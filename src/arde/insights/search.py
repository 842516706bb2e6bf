"""Finding the reviews that have some words, and apart from them those that mean much the same."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from arde.codebook.segments import COMPLAINT, PRAISE, REQUEST
from arde.core.errors import ArdeError, shorten
from arde.core.types import Array, Span
from arde.insights import schema
from arde.insights.study import Study
from arde.text.cleaning import clean
from arde.text.quotes import quotes
from arde.text.terms import find_terms

NEAR = 0.7  # the least cosine between the query and a clause, in their topic or their fault
_CHUNK = 5000
_MASKED = "Names, emails and long numbers are masked, and are found only if personal data is kept."


class _Match(NamedTuple):
    text: int  # an index into Feedback.texts
    span: Span
    similarity: float | None = None


def check_query(query: object) -> str:
    if not (isinstance(query, str) and query.strip(" \t\r\n-_")):
        raise ArdeError(f"The query is {shorten(query)}. Give a word or a phrase to search for.")
    return query.strip()


def search_study(study: Study, query: str) -> schema.Search:
    """Return the exact matches, and the near ones among the other reviews."""
    return search_findings(study, query)[0]


def search_findings(study: Study, query: str) -> tuple[schema.Search, Array, Array]:
    """Return a search, and the findings in its exact and in its near matches."""
    query = check_query(query)
    exact, in_exact = _exact(study, query)
    near, in_near = _near(study, query, exact)
    is_hidden = not (exact or study.feedback.settings.keep_personal_data)
    search = schema.Search(
        query=query,
        reviews=len(study.feedback),
        exact=_matches(study, exact, in_exact),
        near=_matches(study, near, in_near),
        notes=[_MASKED] * is_hidden + study.row_notes,
    )
    return search, in_exact, in_near


def _exact(study: Study, query: str) -> tuple[dict[int, _Match], Array]:
    """Return each review's first match, and the findings whose clauses hold any."""
    feedback, found, terms = study.feedback, study.feedback.findings, [clean(query)]
    matches: dict[int, _Match] = {}
    spans: dict[int, list[Span]] = {}
    for index, text in enumerate(feedback.texts):
        if own := next(find_terms(clean(text.own_words), terms)):
            matches.setdefault(text.review, _Match(index, own[0]))
            spans[index] = own
    findings = [
        finding
        for finding in np.flatnonzero(np.isin(found.text, list(spans))).tolist()
        if any(
            start < found.end[finding] and found.start[finding] < end
            for start, end in spans[found.text[finding]]
        )
    ]
    in_order = sorted(matches, key=lambda review: feedback.rows[review])
    return {review: matches[review] for review in in_order}, np.array(findings, dtype=int)


def _near(study: Study, query: str, exact: Mapping[int, _Match]) -> tuple[dict[int, _Match], Array]:
    """Return each further review's nearest clause, the nearest first, and all near findings."""
    feedback, found = study.feedback, study.feedback.findings
    similarity = np.concatenate([np.zeros(0), *_similarities(study, query)])[found.segment]
    findings = np.flatnonzero((similarity >= NEAR) & ~np.isin(found.review, list(exact)))
    order = np.lexsort((feedback.rows[found.review[findings]], -similarity[findings]))
    matches: dict[int, _Match] = {}
    for finding in findings[order].tolist():
        span = int(found.start[finding]), int(found.end[finding])
        match = _Match(int(found.text[finding]), span, round(float(similarity[finding]), 3))
        matches.setdefault(int(found.review[finding]), match)
    return matches, findings


def _similarities(study: Study, query: str) -> Iterator[Array]:
    segments, asked = study.feedback.corpus.segments, study.embeddings.of_texts([query])
    for start in range(0, len(segments), _CHUNK):
        read = study.embeddings.of([segment.phrase for segment in segments[start : start + _CHUNK]])
        yield np.maximum(read.topic @ asked.topic[0], read.fault @ asked.fault[0])


def _matches(study: Study, matches: Mapping[int, _Match], findings: Array) -> schema.Matches:
    feedback = study.feedback
    by_problem: dict[str | None, set[int]] = defaultdict(set)
    for finding in feedback.of_kind(findings, COMPLAINT).tolist():
        code = study.codes[feedback.findings.segment[finding]]
        by_problem[code.problem].add(int(feedback.findings.review[finding]))
    problems = [
        schema.MatchedProblem(id=p.id, theme=p.names[0], problem=p.name, reviews=len(reviews))
        for p in study.problems
        if (reviews := by_problem[p.id])
    ]
    return schema.Matches(
        reviews=len(matches),
        rows=study.rows(np.array(list(matches), dtype=int)),
        complaint_rows=study.rows(feedback.reviews(findings, COMPLAINT)),
        praise_rows=study.rows(feedback.reviews(findings, PRAISE)),
        request_rows=study.rows(feedback.reviews(findings, REQUEST)),
        problems=sorted(problems, key=lambda problem: -problem.reviews),
        quotes=[
            schema.MatchedQuote(
                row=int(feedback.rows[review]),
                text="".join(quote).strip(),
                match=quote.term,
                similarity=match.similarity,
            )
            for review, match in matches.items()
            for quote in quotes(feedback.texts[match.text].text, [match.span])
        ],
    )
