"""How likely an analyst is to say yes. The weights were fitted on the coded sets for choosing."""

from collections.abc import Sequence

import numpy as np

from arde.codebook.encoder import unit
from arde.core.types import Array

_LARGE = 50  # reviews, beyond which a problem's size says no more
_MAX_CHARS = 600


def _logistic(odds: Array) -> Array:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def _size(reviews: Array) -> Array:
    return np.asarray(np.log(np.clip(reviews, 1, _LARGE)))


def joining(closeness: Array, words: Array, sizes: Array) -> Array:
    """Return the chance that a complaint outside a problem belongs in it."""
    return _logistic(5.6 * closeness + 6 * words + 0.85 * _size(sizes) - 7.5)


def staying(closeness: Array) -> Array:
    """Return the chance that a member belongs where it is."""
    return _logistic(6 * closeness - 4)


def same_problem(closeness: Array, smaller: Array) -> Array:
    """Return the chance that two problems with centres so close are one. Large ones seldom are."""
    return _logistic(7 * closeness - 0.5 * _size(smaller) - 5.3)


def one_fault(states_fault: Array, sizes: Array) -> Array:
    """Return the chance that a problem is one fault, given how clearly its members state any."""
    return _logistic(8 * states_fault + 1.5 * _size(sizes) - 9.5)


def shared_words(texts: Sequence[str], groups: Sequence[Array]) -> Array:
    """Return how much each review uses the words that set each group of them apart.

    The encoder sees one clause, and misses a telling word in the next.
    """
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    beginnings = HashingVectorizer(
        token_pattern=r"\b\w{3,5}", n_features=2**14, binary=True, norm=None, alternate_sign=False
    )
    used = TfidfTransformer().fit_transform(beginnings.transform(t[:_MAX_CHARS] for t in texts))
    shares = np.zeros((len(texts), len(groups)))
    for place, own in enumerate(groups):
        shares[own, place] = 1 / max(1, len(own))
    return np.asarray(used @ unit((used.T @ (shares - 1 / len(texts))).T).T)
