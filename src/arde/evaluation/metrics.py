"""Figures computed from label indices and spans."""

from collections.abc import Hashable, Sequence, Set
from typing import TypedDict

import numpy as np

from arde.core.types import LABELS, Array


class SetScores(TypedDict):
    precision: float
    recall: float
    f1: float


class ClassScores(SetScores):
    n: int


class Classification(TypedDict):
    accuracy: float
    macro_f1: float
    per_class: dict[str, ClassScores]
    confusion: list[list[int]]


def accuracy(gold: Array, predicted: Array) -> float:
    return float(np.mean(gold == predicted)) if len(gold) else 0.0


def confusion(gold: Array, predicted: Array) -> Array:
    """Rows are gold labels, and columns are predictions."""
    return np.bincount(gold * 3 + predicted, minlength=9).reshape(3, 3)


def precision_recall_f1(hits: int, predicted: int, gold: int) -> SetScores:
    return {
        "precision": hits / predicted if predicted else 0.0,
        "recall": hits / gold if gold else 0.0,
        "f1": 2 * hits / (predicted + gold) if hits else 0.0,
    }


def set_scores(gold: Set[Hashable], predicted: Set[Hashable]) -> SetScores:
    return precision_recall_f1(len(gold & predicted), len(predicted), len(gold))


def classification(gold: Array, predicted: Array) -> Classification:
    """Return the usual figures. Macro-F1 is over the classes that are in either array."""
    table = confusion(gold, predicted)
    per_class: dict[str, ClassScores] = {}
    for i, label in enumerate(LABELS):
        hits, called, n = int(table[i, i]), int(table[:, i].sum()), int(table[i].sum())
        per_class[str(label)] = {**precision_recall_f1(hits, called, n), "n": n}
    present = table.sum(axis=0) + table.sum(axis=1) > 0
    return {
        "accuracy": accuracy(gold, predicted),
        "macro_f1": float(np.array([row["f1"] for row in per_class.values()])[present].mean()),
        "per_class": per_class,
        "confusion": table.tolist(),
    }


def robustness_score(correct: Array, groups: Sequence[Hashable]) -> float:
    """ARS: the share of groups in which every row is right."""
    failed = {group for group, right in zip(groups, correct, strict=True) if not right}
    return 1 - len(failed) / len(set(groups))


def gain_interval(before: Array, after: Array, groups: Sequence[Hashable]) -> tuple[float, float]:
    """A 95% paired bootstrap interval for the change in accuracy between two right/wrong arrays.

    Whole groups are resampled, because rows of one sentence or source example are not independent.
    """
    numbers: dict[Hashable, int] = {}
    member = np.array([numbers.setdefault(group, len(numbers)) for group in groups])
    gains = np.bincount(member, weights=after.astype(float) - before)
    sizes = np.bincount(member)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(2000))
    low, high = np.quantile([gains[d].sum() / sizes[d].sum() for d in draws], [0.025, 0.975])
    return float(low), float(high)


def calibration_error(confidence: Array, correct: Array, bins: int = 10) -> float:
    """Expected calibration error over bins of equal width."""
    member = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(member, weights=confidence - correct)).sum() / len(correct))
