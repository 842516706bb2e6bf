"""Grouping unit vectors, and choosing a few to stand for each group."""

import numpy as np

from arde.core.types import Array
from arde.topics.encoder import unit

FINE_CLUSTERS = 60
SAME_THEME = 0.8  # two clusters whose centres have a higher cosine are one theme
SAME_KIND = 0.42
SAME_PROBLEM = 0.5  # the least mean cosine between the two halves of a problem


def members_of(labels: Array) -> list[Array]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def broad_clusters(vectors: Array, weights: Array, most: int) -> list[Array]:
    """Return at most `most` clusters that hold everything: k-means, then the nearest joined."""
    from sklearn.cluster import KMeans

    distinct = len(np.unique(vectors.round(4), axis=0))
    count = min(FINE_CLUSTERS, distinct, round(2 * distinct**0.5))
    fine = KMeans(count, n_init=2, random_state=0).fit(vectors, sample_weight=weights)
    clusters = members_of(fine.labels_)
    while len(clusters) > 1:
        means = np.array([np.average(vectors[own], 0, weights[own]) for own in clusters])
        # Small clusters have noisy centres, so they also join by their members' mean cosine.
        closeness = np.maximum(
            unit(means) @ unit(means).T / SAME_THEME, means @ means.T / SAME_KIND
        )
        likeness = np.triu(closeness + 9, 1) - 9
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        if len(clusters) <= most and likeness[first, second] < 1:
            break
        clusters[first] = np.concatenate([clusters[first], clusters.pop(second)])
    return clusters


def tight_clusters(vectors: Array) -> list[Array]:
    """Return clusters of vectors that say much the same. Many will hold only one."""
    from sklearn.cluster import AgglomerativeClustering

    if len(vectors) < 2:
        return members_of(np.arange(len(vectors)))
    joining = AgglomerativeClustering(
        n_clusters=None, metric="cosine", linkage="average", distance_threshold=1 - SAME_PROBLEM
    )
    return members_of(joining.fit_predict(vectors))


def representatives(vectors: Array, centre: Array, count: int) -> list[int]:
    """Return vectors whose mean is near the centre, the most typical first (herding)."""
    chosen: list[int] = []
    total = np.zeros_like(centre)
    for taken in range(min(count, len(vectors))):
        gains = vectors @ ((taken + 1) * centre - total)
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        total += vectors[chosen[-1]]
    return chosen
