"""Choosing the findings that show a reader what a theme or a problem is."""

import numpy as np

from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import unit
from arde.core.types import Array
from arde.insights.feedback import Feedback

QUOTES = 3
_CONSIDERED = 300
_FULL_WORDS, _LONG_WORDS = 8, 30  # a shorter quote says little, and a longer one is not read
_SAME = 0.93  # cosine


def typical_findings(
    feedback: Feedback, embeddings: Embeddings, findings: Array, of_fault: bool
) -> list[int]:
    """Return a few that are central and confident, from different reviews, in different words."""
    found = feedback.findings
    findings = findings[
        np.lexsort((feedback.rows[found.review[findings]], found.segment[findings]))
    ]
    findings = findings[:: len(findings) // _CONSIDERED + 1]
    phrases = feedback.corpus.phrases(found.segment[findings])
    read = embeddings.of(phrases)
    vectors = read.fault if of_fault else read.topic
    words = np.array([len(phrase.text.split()) for phrase in phrases])
    scores = (
        vectors @ unit(vectors.sum(axis=0))
        + 0.2 * found.confidence[findings] / 100
        + 0.15 * np.minimum(words, _FULL_WORDS) / _FULL_WORDS
        - 0.2 * (words > _LONG_WORDS)
    )
    reviews = found.review[findings]
    chosen: list[int] = []
    while len(chosen) < QUOTES and np.isfinite(scores).any():
        best = int(scores.argmax())
        chosen.append(int(findings[best]))
        scores[(reviews == reviews[best]) | (read.topic @ read.topic[best] > _SAME)] = -np.inf
    return chosen
