"""Letting a model keep what it knows where new data is silent."""

from collections.abc import Sequence
from dataclasses import replace

from arde.core.types import Example, Target
from arde.scorers.base import Query, Scorer, Scores


def with_own_labels(scorer: Scorer, examples: Sequence[Example], opinions: bool) -> list[Example]:
    """Fill in, from the starting model, the aspects and opinion words that the data leaves open.

    Otherwise a file that marks a few aspects would teach the tagger to find nothing else, or
    everything. The added aspects have no sentiment, so they teach only the tagger.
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
        targets += [
            Target(start=start, end=end, sentiment=None)
            for start, end in extra.spans
            if not any(t.start < end and t.end > start for t in example.targets)
        ]
        completed.append(Example(text=example.text, targets=tuple(targets)))
    return completed
