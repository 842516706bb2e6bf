"""Everything that `arde evaluate` reports, as plain data."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TypedDict

import numpy as np

from arde.core.types import Array, Target
from arde.evaluation.metrics import (
    ClassScores,
    SetScores,
    classification,
    gain_interval,
    robustness_score,
)
from arde.evaluation.scored import Scored, label_indices


class Slice(TypedDict):
    n: int
    accuracy: float
    macro_f1: float


class Gain(TypedDict):
    accuracy: float
    interval: tuple[float, float]


WithLambda = TypedDict("WithLambda", {"lambda": float}, total=False)


class Figures(WithLambda, total=False):
    """The output of `arde evaluate --json`. Each key is there if the data allows it."""

    n: int
    accuracy: float
    macro_f1: float
    per_class: dict[str, ClassScores]
    confusion: list[list[int]]
    ars: float
    slices: dict[str, Slice]
    model: str
    before: "Figures"
    gain: Gain | None
    calibration_error: float
    extraction: SetScores
    end_to_end: SetScores
    triplet: SetScores
    findings: dict[str, SetScores]


def _slices(targets: Sequence[Target]) -> Iterator[tuple[str, Array]]:
    for name, flag in (("explicit", False), ("implicit", True)):
        yield name, np.array([target.implicit is flag for target in targets])
    for variant in sorted({target.variant for target in targets if target.variant}):
        yield variant, np.array([target.variant == variant for target in targets])


def label_figures(targets: Sequence[Target], predicted: Array) -> Figures:
    """Return the figures for the whole set, its slices and, for ARTS, ARS."""
    gold = label_indices(targets)
    figures: Figures = {"n": len(gold), **classification(gold, predicted)}  # type: ignore[typeddict-item]
    if all(target.group is not None for target in targets):
        figures["ars"] = robustness_score(gold == predicted, [target.group for target in targets])
    figures["slices"] = {}
    for name, rows in _slices(targets):
        if rows.any():
            part = classification(gold[rows], predicted[rows])
            figures["slices"][name] = Slice(
                n=int(rows.sum()), accuracy=part["accuracy"], macro_f1=part["macro_f1"]
            )
    return figures


def arde_figures(scored: Scored, lambda_: float, sees_aspect: bool) -> Figures:
    """Return the figures after ARDE, with those at λ = 0 under `before`.

    `gain` is None for a model that is never told the aspect, whose two views are equal.
    """
    before, after = scored.predicted(0), scored.predicted(lambda_ if sees_aspect else 0)
    figures = label_figures(scored.targets, after)
    figures["lambda"], figures["gain"] = lambda_, None
    figures["before"] = label_figures(scored.targets, before)
    if sees_aspect:
        groups: list[Hashable] = [
            target.group or example.text
            for example in scored.examples
            for target in example.labelled
        ]
        figures["gain"] = {
            "accuracy": figures["accuracy"] - figures["before"]["accuracy"],
            "interval": gain_interval(before == scored.gold, after == scored.gold, groups),
        }
    return figures
