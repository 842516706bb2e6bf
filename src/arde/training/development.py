"""Judging a model in training on development data."""

from collections.abc import Sequence

from arde.core.types import Example
from arde.evaluation.metrics import set_scores
from arde.evaluation.scored import score_examples
from arde.models.model import Model
from arde.text.tagging import decode_aspects

_THRESHOLDS = (0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7, 0.25)  # a tie goes to the earlier


def assess(model: Model, dev: Sequence[Example], tagging: bool) -> dict[str, float]:
    """Accuracy before ARDE and, with tagging, span F1 at its best threshold.

    `score`, their mean, decides which epoch is kept.
    """
    accuracy = score_examples(model, dev).accuracy(0)
    complete = [example for example in dev if example.exhaustive]
    if not tagging or not complete:
        return {"score": accuracy, "accuracy": accuracy}
    tagged = model.tag([example.text for example in complete])
    gold = {(i, target.span) for i, example in enumerate(complete) for target in example.targets}

    def span_f1(threshold: float) -> float:
        found = {
            (i, span)
            for i, (example, (tokens, tags)) in enumerate(zip(complete, tagged, strict=True))
            for span in decode_aspects(example.text, tokens, tags, threshold)
        }
        return set_scores(gold, found)["f1"]

    threshold = max(_THRESHOLDS, key=span_f1)
    f1 = span_f1(threshold)
    return {
        "score": (accuracy + f1) / 2,
        "accuracy": accuracy,
        "span_f1": f1,
        "threshold": threshold,
    }
