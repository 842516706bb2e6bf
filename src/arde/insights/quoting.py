"""Choosing the findings that show a reader what a theme or a problem is."""

import numpy as np

from arde.core.types import Array
from arde.insights.feedback import Feedback
from arde.insights.meanings import Meanings
from arde.topics.encoder import unit

QUOTES = 3
_CONSIDERED = 300
_FULL_WORDS, _LONG_WORDS = 8, 30  # a shorter quote says little, and a longer one is not read
_SAME = 0.93  # cosine


def typical_findings(feedback: Feedback, meanings: Meanings, findings: Array) -> list[int]:
    """Return a few that are central and confident, from different reviews, in different words."""
    findings = findings[:: len(findings) // _CONSIDERED + 1]
    phrases = feedback.findings.phrase[findings]
    vectors = meanings.vectors(phrases)
    words = np.array([len(phrase.text.split()) for phrase in meanings.at(phrases)])
    scores = (
        vectors @ unit(vectors.sum(axis=0))
        + 0.3 * feedback.findings.confidence[findings] / 100
        + 0.25 * np.minimum(words, _FULL_WORDS) / _FULL_WORDS
        - 0.2 * (words > _LONG_WORDS)
    )
    reviews = feedback.findings.review[findings]
    chosen: list[int] = []
    while len(chosen) < QUOTES and np.isfinite(scores).any():
        best = int(scores.argmax())
        chosen.append(int(findings[best]))
        scores[(reviews == reviews[best]) | (vectors @ vectors[best] > _SAME)] = -np.inf
    return chosen
