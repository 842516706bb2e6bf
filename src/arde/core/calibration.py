"""Turning a model's probability for its answer into the chance that the answer is right."""

from dataclasses import dataclass

import numpy as np

from arde.core.types import Array

# With fewer development rows the fit is mostly noise.
MIN_ROWS = 50


def _logit(probability: Array) -> Array:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(clipped / (1 - clipped)))


def _sigmoid(logit: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logit / 2))


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """Platt scaling of the normal view's probability for the label that ARDE chose."""

    slope: float
    intercept: float

    def __call__(self, probability: Array) -> Array:
        return _sigmoid(self.slope * _logit(probability) + self.intercept)


def fit_calibration(probability: Array, correct: Array) -> Calibration | None:
    if len(correct) < MIN_ROWS:
        return None
    features = np.column_stack([_logit(probability), np.ones(len(correct))])
    weights = np.zeros(2)
    for _ in range(30):  # Newton steps; the ridge keeps an all-correct set finite
        fitted = _sigmoid(features @ weights)
        gradient = features.T @ (fitted - correct) + weights
        hessian = (features.T * fitted * (1 - fitted)) @ features + np.eye(2)
        weights -= np.linalg.solve(hessian, gradient)
    return Calibration(slope=round(float(weights[0]), 4), intercept=round(float(weights[1]), 4))
