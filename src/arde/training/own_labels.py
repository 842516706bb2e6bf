"""Letting a model keep what it knows where new data is silent."""

from collections.abc import Sequence
from dataclasses import replace

from arde.core.types import LABELS, Clause, Example, Sentiment, Span, Target, overlap
from arde.scorers.base import Query, Scorer, Scores


def with_own_labels(scorer: Scorer, examples: Sequence[Example], opinions: bool) -> list[Example]:
    """Fill in, from the starting model, whatever the data leaves open.

    Otherwise a file that marks a few aspects would teach the model to find nothing else, or
    everything. The added aspects are taught the distribution that they have now.
    """
    found = scorer.score([Query(e.text, [] if e.exhaustive else None) for e in examples])
    given = scorer.score(
        [Query(e.text, [t.span for t in e.targets] if opinions else []) for e in examples]
    )
    completed = []
    for example, extra, own in zip(examples, found, given, strict=True):
        if not isinstance(extra, Scores) or not isinstance(own, Scores):
            completed.append(example)
            continue
        guessed = dict(zip(own.spans, map(tuple, own.opinions), strict=True))
        targets = [replace(t, opinions=t.opinions or guessed.get(t.span)) for t in example.targets]
        added = [
            Target(start=a, end=b, sentiment=LABELS[normal.argmax()], soft=tuple(normal.tolist()))
            for (a, b), normal in zip(extra.spans, extra.normal, strict=True)
            if not any(overlap(target.span, (a, b)) for target in example.targets)
        ]
        # Where the user has labelled a clause, only the user's labels say what it holds.
        labelled = [clause.span for clause in example.clauses]
        added = [
            replace(t, sentiment=None, soft=None) if _touches(t.span, labelled) else t
            for t in added
        ]
        clauses = [
            _agreeing(clause, targets)
            for clause in own.clauses or ()
            if not _touches(clause.span, labelled)
        ]
        completed.append(
            Example(
                text=example.text,
                targets=(*targets, *added),
                clauses=(*example.clauses, *clauses),
            )
        )
    return completed


def _touches(span: Span, others: Sequence[Span]) -> bool:
    return any(overlap(span, other) for other in others)


def _agreeing(clause: Clause, targets: Sequence[Target]) -> Clause:
    """Return the model's own reading of a clause, unless the user has labelled its aspects."""
    said = {t.sentiment for t in targets if t.sentiment and overlap(t.span, clause.span)}
    if not said:
        return clause
    praise, complaint = float(Sentiment.POSITIVE in said), float(Sentiment.NEGATIVE in said)
    return clause._replace(praise=praise, complaint=complaint)
