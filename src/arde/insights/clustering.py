"""Grouping unit vectors, and choosing a few to stand for each group."""

import numpy as np

from arde.core.types import Array
from arde.topics.encoder import unit

_STARTS = 3
_REFINEMENTS = 15
SAME_THEME = 0.8  # two clusters whose centres have a higher cosine are one theme
SAME_KIND = 0.42  # or whose members' mean cosine is higher, as small clusters have noisy centres
SAME_CENTRE = 0.65
SAME_PROBLEM = 0.5  # the least mean cosine between the two halves of a problem


def members_of(labels: Array) -> list[Array]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def mean_cosine(vectors: Array) -> float:
    """Return the mean over all pairs, or 1 where there is none."""
    count = len(vectors)
    return (
        float((np.sum(vectors.sum(axis=0) ** 2) - count) / (count**2 - count)) if count > 1 else 1
    )


def broad_clusters(vectors: Array, weights: Array, most: int) -> list[Array]:
    """Return at most `most` clusters that hold everything: k-means, with any twins joined."""
    from sklearn.cluster import KMeans

    distinct = len(np.unique(vectors.round(4), axis=0))
    count = min(most, distinct, round(2 * distinct**0.5))
    means = KMeans(count, n_init=_STARTS, random_state=0).fit(vectors, sample_weight=weights)
    clusters = members_of(means.labels_)
    # Findings will be placed by cosine, under which a diffuse cluster no longer takes all strays.
    for _ in range(_REFINEMENTS):
        centres = unit(np.array([weights[own] @ vectors[own] for own in clusters]))
        clusters = members_of((vectors @ centres.T).argmax(axis=1))
    return _joined(clusters, vectors, weights)


def _joined(clusters: list[Array], vectors: Array, weights: Array) -> list[Array]:
    while True:
        means = np.array([np.average(vectors[own], 0, weights[own]) for own in clusters])
        cosines = unit(means) @ unit(means).T
        likeness = np.triu(np.maximum(cosines / SAME_THEME, means @ means.T / SAME_KIND), 1)
        if likeness.max() < 1:
            return clusters
        first, second = divmod(int(likeness.argmax()), len(clusters))
        clusters[first] = np.concatenate([clusters[first], clusters.pop(second)])


def tight_clusters(vectors: Array) -> list[Array]:
    """Return clusters of vectors that say much the same. Many will hold only one."""
    from sklearn.cluster import AgglomerativeClustering

    if len(vectors) < 2:
        return members_of(np.arange(len(vectors)))
    joining = AgglomerativeClustering(
        n_clusters=None, metric="cosine", linkage="average", distance_threshold=1 - SAME_PROBLEM
    )
    clusters = members_of(joining.fit_predict(vectors))
    # Wordings of one problem can be far apart one by one, and yet have near centres.
    centres = unit(np.array([vectors[own].sum(axis=0) for own in clusters]))
    if len(clusters) > 1:
        joining.set_params(distance_threshold=1 - SAME_CENTRE)
        groups = members_of(joining.fit_predict(centres))
        clusters = [np.concatenate([clusters[index] for index in group]) for group in groups]
    return clusters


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
