"""Text in, `Document` out: passages, then the scorer, then ARDE."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arde.analysis.findings import find
from arde.core.calibration import Calibration
from arde.core.debias import decide
from arde.core.errors import ArdeError, shorten
from arde.core.limits import MAX_REVIEW_CHARS
from arde.core.types import LABELS, Array, Aspect, Clause, Document, Opinion, Span
from arde.scorers.base import Answers, Query, Scorer, Scores
from arde.text.clauses import rule_clauses
from arde.text.cleaning import clean
from arde.text.language import language_of
from arde.text.passages import Passage, locate, passages
from arde.text.requests import Request, check_requests, resolve_requests

if TYPE_CHECKING:
    from arde.codebook.coder import Coder

_BATCH_TEXTS = 256
_BATCH_CHARS = 100_000

# A text, and the aspects wanted from it. None asks for all that can be found.
Job = tuple[object, list[Request] | None]


class _Reading(NamedTuple):
    span: Span
    normal: Array
    context: Array
    opinions: list[Span]


@dataclass
class _Plan:
    """What one text needs from the scorer."""

    text: str
    cleaned: str
    parts: list[Passage]  # one for each query
    queries: list[Query]
    owners: list[list[Span]] | None  # for each query's spans, the requested span that it serves
    not_mentioned: list[str]


class _Answered(NamedTuple):
    plan: _Plan
    scores: list[Scores]
    readings: list[_Reading]


class Analyzer:
    """What `arde.load` returns. Call it on a text, or `pipe` many through it."""

    def __init__(
        self,
        scorer: Scorer,
        *,
        model: str,
        lambda_: float,
        calibration: Calibration | None = None,
        coder: "Coder | None" = None,
        languages: Sequence[str] | None = None,
        fingerprint: str = "",
        reopen: Callable[[], "Analyzer"] | None = None,
    ) -> None:
        self.model = model
        self.lambda_ = lambda_
        self.scorer = scorer
        self.languages = languages  # that the model reads; None where that is not known
        self._calibration = calibration
        self.coder = coder
        self.fingerprint = fingerprint  # of the weights and the codebook
        self._reopen = reopen

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle how the model was opened, as its session and connections cannot be."""
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"Analyzer(model={self.model!r}, lambda_={self.lambda_})"

    def __call__(self, text: str, aspects: Iterable[Request] | None = None) -> Document:
        """Find every aspect of a text, or answer only the given terms and spans."""
        [result] = self.run_jobs([(text, check_requests(aspects))])
        if isinstance(result, ArdeError):
            raise result
        return result

    def pipe(
        self, texts: Iterable[str], *, aspects: Iterable[Request] | None = None
    ) -> Iterator[Document]:
        """Yield a `Document` for every text, lazily and in order. `aspects` applies to each."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise ArdeError(
                f"pipe takes a list of texts, not {shorten(texts)}. For one, call nlp(text)."
            )
        if hasattr(texts, "columns") or isinstance(texts, Mapping):
            raise ArdeError(
                f"pipe takes a list of texts, and would read a {type(texts).__name__}'s column "
                'names. Give one column, as in nlp.pipe(table["review"]).'
            )
        requests = check_requests(aspects)
        return _raising(self.run_jobs((text, requests) for text in texts))

    def run_jobs(self, jobs: Iterable[Job]) -> Iterator[Document | ArdeError]:
        """Yield each job's document, or its error, so that one bad text does not stop the rest."""
        waiting: deque[list[_Plan | ArdeError]] = deque()

        def batches() -> Iterator[list[Query]]:
            for plans in self._batches(jobs):
                waiting.append(plans)
                yield [query for plan in plans if isinstance(plan, _Plan) for query in plan.queries]

        for answers in self.scorer.score_batches(batches()):
            yield from self._documents(waiting.popleft(), answers)

    def _batches(self, jobs: Iterable[Job]) -> Iterator[list[_Plan | ArdeError]]:
        plans: list[_Plan | ArdeError] = []
        size, chars = 1, 0
        for text, requests in jobs:
            try:
                plans.append(self._plan(text, requests))
            except ArdeError as error:
                plans.append(error)
            chars += len(text) if isinstance(text, str) else 0
            if len(plans) >= size or chars >= _BATCH_CHARS:
                yield plans
                plans, size, chars = [], min(self.scorer.batch_growth * size, _BATCH_TEXTS), 0
        yield plans

    def _plan(self, text: object, requests: list[Request] | None) -> _Plan:
        if not isinstance(text, str):
            raise ArdeError(
                f"The review is {shorten(text)} ({type(text).__name__}), not a string. "
                "Convert it to text, and use '' for a missing review."
            )
        if len(text) > MAX_REVIEW_CHARS:
            raise ArdeError(
                f"The review has {len(text):,} characters, and the limit is "
                f"{MAX_REVIEW_CHARS:,}. Split it into several."
            )
        cleaned = clean(text)
        parts = passages(cleaned, self.scorer.window_bytes)
        if requests is None:
            return _Plan(
                text,
                cleaned,
                parts,
                [Query(cleaned[p.start : p.end], None) for p in parts],
                None,
                [],
            )
        spans, not_mentioned = resolve_requests(cleaned, requests)
        asked: dict[Passage, list[tuple[Span, Span]]] = defaultdict(list)
        for span in spans:
            for index, local in locate(cleaned, parts, span):
                asked[parts[index]].append((local, span))
        queries = [Query(cleaned[p.start : p.end], [s for s, _ in asked[p]]) for p in asked]
        owners = [[span for _, span in pairs] for pairs in asked.values()]
        return _Plan(text, cleaned, list(asked), queries, owners, not_mentioned)

    def _documents(
        self, plans: Sequence[_Plan | ArdeError], answers: Answers
    ) -> Iterator[Document | ArdeError]:
        left = iter(answers)
        read = [plan if isinstance(plan, ArdeError) else _read(plan, left) for plan in plans]
        verdicts = self._verdicts(
            [reading for own in read if isinstance(own, _Answered) for reading in own.readings]
        )
        for own in read:
            if isinstance(own, ArdeError):
                yield own
            else:
                aspects = [_aspect(own.plan.text, r, *next(verdicts)) for r in own.readings]
                yield self._document(own.plan, own.scores, aspects)

    def _verdicts(self, readings: Sequence[_Reading]) -> Iterator[tuple[int, float]]:
        """Return each reading's label and confidence."""
        if not readings:
            return iter(())
        normal = np.array([reading.normal for reading in readings])
        labels = decide(normal, np.array([reading.context for reading in readings]), self.lambda_)
        chances = normal[np.arange(len(labels)), labels]
        confidences = self._calibration(chances) if self._calibration else chances
        return zip(labels.tolist(), confidences.tolist(), strict=True)

    def _document(self, plan: _Plan, scores: list[Scores], aspects: list[Aspect]) -> Document:
        everything = plan.owners is None
        findings = find(plan.text, aspects, list(_clauses(plan, scores)), unnamed=everything)
        if self.coder:
            findings = self.coder.coded(findings, plan.cleaned)
        language = language_of(plan.cleaned.lstrip(), self.languages or ())
        return Document(
            text=plan.text,
            aspects=[finding.aspect for finding in findings if finding.aspect],
            not_mentioned=plan.not_mentioned,
            calibrated=self._calibration is not None,
            findings=findings,
            language=language,
            readable=not language or not self.languages or language in self.languages,
        )


def _read(plan: _Plan, answers: Iterator[Scores | ArdeError]) -> _Answered | ArdeError:
    """Take a plan's answers, and return its readings or the first error among them."""
    own = [next(answers) for _ in plan.queries]
    scores = [answer for answer in own if isinstance(answer, Scores)]
    if len(scores) < len(own):
        return next(answer for answer in own if isinstance(answer, ArdeError))
    return _Answered(
        plan, scores, list((_found if plan.owners is None else _requested)(plan, scores))
    )


def _aspect(text: str, reading: _Reading, label: int, confidence: float) -> Aspect:
    (start, end), normal, context, opinions = reading
    return Aspect(
        term=text[start:end],
        start=start,
        end=end,
        sentiment=LABELS[label],
        confidence=confidence,
        normal=dict(zip(LABELS, normal.tolist(), strict=True)),
        context=dict(zip(LABELS, context.tolist(), strict=True)),
        opinions=[Opinion(text[a:b], a, b) for a, b in opinions],
    )


def _clauses(plan: _Plan, scores: list[Scores]) -> Iterator[Clause]:
    """Yield the clauses in text order. Where windows overlap, each keeps the part that it owns."""
    for part, answer in sorted(zip(plan.parts, scores, strict=True), key=lambda pair: pair[0]):
        clauses = answer.clauses
        if clauses is None:
            sentence = plan.cleaned[part.start : part.end]
            clauses = [Clause(*span) for span in rule_clauses(sentence, answer.spans)]
        for clause in (clause.shifted(part.start) for clause in clauses):
            if part.own_start <= (clause.start + clause.end) // 2 < part.own_end:
                start, end = max(clause.start, part.own_start), min(clause.end, part.own_end)
                yield clause._replace(start=start, end=end)


def _raising(results: Iterable[Document | ArdeError]) -> Iterator[Document]:
    for index, result in enumerate(results):
        if isinstance(result, ArdeError):
            raise ArdeError(f"texts[{index}]: {result}")
        yield result


def _readings(part: Passage, scores: Scores) -> Iterator[_Reading]:
    for row, (start, end) in enumerate(scores.spans):
        opinions = [(a + part.start, b + part.start) for a, b in scores.opinions[row]]
        span = start + part.start, end + part.start
        yield _Reading(span, scores.normal[row], scores.context[row], opinions)


def _found(plan: _Plan, scores: list[Scores]) -> Iterator[_Reading]:
    """Yield the aspects found. Each counts in the window that owns its start."""
    covered = 0
    for part, answer in zip(plan.parts, scores, strict=True):
        for reading in _readings(part, answer):
            if max(part.own_start, covered) <= reading.span[0] < part.own_end:
                covered = reading.span[1]
                yield reading


def _requested(plan: _Plan, scores: list[Scores]) -> Iterator[_Reading]:
    """Yield the requested spans. One read in pieces gets their mean, weighted by length."""
    pieces: dict[Span, list[_Reading]] = defaultdict(list)
    for part, answer, owners in zip(plan.parts, scores, plan.owners or (), strict=True):
        for owner, reading in zip(owners, _readings(part, answer), strict=True):
            pieces[owner].append(reading)
    for span, readings in sorted(pieces.items()):
        lengths = np.array([reading.span[1] - reading.span[0] for reading in readings])
        shares = lengths / lengths.sum()
        yield _Reading(
            span,
            shares @ np.array([reading.normal for reading in readings]),
            shares @ np.array([reading.context for reading in readings]),
            sorted({opinion for reading in readings for opinion in reading.opinions}),
        )
