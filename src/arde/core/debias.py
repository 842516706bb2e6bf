"""ARDE: subtract the context's pull from an aspect's distribution."""

import math

import numpy as np

from arde.core.errors import ArdeError
from arde.core.types import Array

LAMBDA_GRID = tuple(round(0.05 * step, 2) for step in range(21))
FIXED_LAMBDA = 0.5  # for those who have no development set


def debias(normal: Array, context: Array, lambda_: float) -> Array:
    """Scores, not probabilities: they sum to 1 - λ and can be negative."""
    return normal - lambda_ * context


def decide(normal: Array, context: Array, lambda_: float) -> Array:
    """The label index for each row of two (n, 3) distributions."""
    scores = debias(normal, context, lambda_)
    # Equal views cancel at λ = 1; the normal view then breaks the tie, not the label order.
    tied = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray(np.where(tied, normal, -1).argmax(axis=-1))


def check_lambda(lambda_: object) -> float:
    if (
        isinstance(lambda_, bool)
        or not isinstance(lambda_, int | float | np.floating)
        or not 0 <= lambda_ < math.inf
    ):
        raise ArdeError(f"λ is {lambda_!r}, but must be a number from 0 up. 0 turns ARDE off.")
    return float(lambda_)


def proximity_weights(length: int, start: int, end: int) -> Array:
    """The weighted strategy's weights over `length` tokens, for the aspect at start:end."""
    index = np.arange(length)
    distance = np.maximum(np.maximum(start - index, index - end + 1), 0)
    return np.asarray(1 - distance / length)


def softmax(logits: Array) -> Array:
    shifted = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return np.asarray(shifted / shifted.sum(axis=-1, keepdims=True))
