"""Judging a model in training on development data."""

from collections.abc import Sequence
from statistics import fmean

from arde.core.types import Example
from arde.evaluation.metrics import set_scores
from arde.evaluation.scored import score_examples
from arde.models.model import Model, Tagged
from arde.text.tagging import decode_aspects, judge

_THRESHOLDS = (0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7, 0.25)  # a tie goes to the earlier


def assess(model: Model, dev: Sequence[Example], tagging: bool) -> dict[str, float]:
    """Return the figures that the data allows, and `score`, their mean, which chooses the epoch.

    They are accuracy before ARDE, span F1 at its best threshold, and accuracy on clauses' labels.
    """
    figures, chosen = {}, {}
    if any(example.labelled for example in dev):
        figures["accuracy"] = score_examples(model, dev).accuracy(0)
    wanted = [example for example in dev if tagging and (example.exhaustive or example.clauses)]
    tagged = list(zip(wanted, model.tag([example.text for example in wanted]), strict=True))
    complete = [(example, found) for example, found in tagged if example.exhaustive]
    if complete:
        f1 = {threshold: _span_f1(complete, threshold) for threshold in _THRESHOLDS}
        chosen["threshold"] = max(f1, key=f1.__getitem__)
        figures["span_f1"] = f1[chosen["threshold"]]
    right = [
        (label > 0.5) == (chance > 0.5)
        for example, found in tagged
        for clause in example.clauses
        for label, chance in zip(
            clause.chances, judge(found.tokens, found.clauses, clause.span), strict=True
        )
        if label is not None
    ]
    if right:
        figures["clause_accuracy"] = fmean(right)
    return {"score": fmean(figures.values()), **figures, **chosen}


def _span_f1(tagged: Sequence[tuple[Example, Tagged]], threshold: float) -> float:
    gold = {(i, target.span) for i, (e, _) in enumerate(tagged) for target in e.targets}
    found = {
        (i, span)
        for i, (example, (tokens, tags, _)) in enumerate(tagged)
        for span in decode_aspects(example.text, tokens, tags, threshold)
    }
    return set_scores(gold, found)["f1"]
