"""Scoring findings: does each sentence praise, complain or ask, with or without an aspect?"""

from collections.abc import Iterator, Sequence

from arde.core.types import Document, Example, Sentiment, Span, overlap
from arde.evaluation.metrics import SetScores, set_scores
from arde.text.cleaning import clean
from arde.text.sentences import sentences

KINDS = ("praise", "complaint", "request")
_KIND_OF = {Sentiment.POSITIVE: "praise", Sentiment.NEGATIVE: "complaint"}


def _units(example: Example) -> list[Span]:
    """Return the sentences, joined where one label covers several."""
    units: list[Span] = []
    for start, end in sentences(clean(example.text)):
        if units and any(c.start < units[-1][1] and c.end > start for c in example.clauses):
            start = units.pop()[0]
        units.append((start, end))
    return units


def _labelled(example: Example) -> Iterator[tuple[Span, str | None]]:
    for clause in example.clauses:
        for kind, chance in zip(KINDS, clause.chances, strict=True):
            if chance and chance > 0.5:
                yield clause.span, kind
    for target in example.targets:
        # An aspect's opinion may stand in another sentence, where a clause has the label.
        if target.sentiment and not target.opinions:
            yield target.span, _KIND_OF.get(target.sentiment)


def _found(document: Document) -> Iterator[tuple[Span, str | None]]:
    for finding in document.findings:
        yield (finding.start, finding.end), _KIND_OF.get(finding.sentiment)
        if finding.request:
            yield (finding.start, finding.end), "request"


def finding_scores(
    examples: Sequence[Example], documents: Sequence[Document]
) -> dict[str, SetScores]:
    """Return the scores of each kind. Requests are scored only where the data labels them."""
    gold: set[tuple[int, Span, str | None]] = set()
    found: set[tuple[int, Span, str | None]] = set()
    for i, (example, document) in enumerate(zip(examples, documents, strict=True)):
        units = _units(example)
        for marks, into in ((_labelled(example), gold), (_found(document), found)):
            into.update((i, u, kind) for span, kind in marks for u in units if overlap(span, u))
    asks = any(clause.request is not None for example in examples for clause in example.clauses)
    return {
        kind: set_scores({g for g in gold if g[2] == kind}, {f for f in found if f[2] == kind})
        for kind in (KINDS if asks else KINDS[:2])
    }
