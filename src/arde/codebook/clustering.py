"""Grouping unit vectors, and choosing a few to stand for each group."""

import numpy as np
from threadpoolctl import threadpool_limits

from arde.codebook.encoder import unit
from arde.core.types import Array

_ROWS = 256
_STARTS = 3
_REFINEMENTS = 15
_UNSEEDED, _NEAR_SEED, _SEEDED_STEPS, _SEED_WEIGHT = 4, 0.33, 6, 0.35


def members_of(labels: Array) -> list[Array]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def mean_cosine(vectors: Array) -> float:
    """Return the mean over all pairs, or 1 where there is none."""
    count = len(vectors)
    return (
        float((np.sum(vectors.sum(axis=0) ** 2) - count) / (count**2 - count)) if count > 1 else 1
    )


def broad_clusters(vectors: Array, weights: Array, most: int) -> list[Array]:
    """Return at most `most` clusters that hold everything, by k-means."""
    from sklearn.cluster import KMeans

    distinct = len(np.unique(vectors.round(3), axis=0))
    count = min(most, distinct, round(2 * distinct**0.5))
    with threadpool_limits(1):  # the caller's limit may date from before this import
        means = KMeans(count, n_init=_STARTS, random_state=0).fit(vectors, sample_weight=weights)
    clusters = members_of(means.labels_)
    # Findings will be placed by cosine, under which a diffuse cluster no longer takes all strays.
    for _ in range(_REFINEMENTS):
        centres = unit(np.array([weights[own] @ vectors[own] for own in clusters]))
        clusters = members_of((vectors @ centres.T).argmax(axis=1))
    return clusters


def seeded_clusters(vectors: Array, weights: Array, most: int, seeds: Array) -> list[Array]:
    """Return at most `most` clusters: round the most used seeds, and a few far from all."""
    cosines, kept = vectors @ seeds.T, list(range(len(seeds)))
    while len(kept) > max(1, most - _UNSEEDED):
        near = cosines[:, kept].max(axis=1) >= _NEAR_SEED
        uses = np.bincount(cosines[:, kept].argmax(axis=1), weights * near, len(kept))
        del kept[int(uses.argmin())]
    far = np.flatnonzero(cosines[:, kept].max(axis=1) < _NEAR_SEED)
    strays = broad_clusters(vectors[far], weights[far], _UNSEEDED) if len(far) else []
    found = [unit(weights[far[own]] @ vectors[far[own]]) for own in strays]
    starts = centres = np.vstack([seeds[kept], *found])
    for _ in range(_SEEDED_STEPS):
        labels = (vectors @ centres.T).argmax(axis=1)
        sums = (weights * (labels == np.arange(len(starts))[:, None])) @ vectors
        centres = unit(unit(sums) + _SEED_WEIGHT * starts)
    return members_of(labels)


def joined(
    clusters: list[Array], vectors: Array, weights: Array, centres: float, members: float
) -> list[Array]:
    """Return the clusters with twins joined: by their centres' cosine, or their members' mean."""
    clusters = list(clusters)
    while True:
        means = np.array([np.average(vectors[own], 0, weights[own]) for own in clusters])
        cosines = unit(means) @ unit(means).T
        likeness = np.triu(np.maximum(cosines / centres, means @ means.T / members), 1)
        if likeness.max() < 1:
            return clusters
        first, second = divmod(int(likeness.argmax()), len(clusters))
        clusters[first] = np.concatenate([clusters[first], clusters.pop(second)])


def tight_clusters(vectors: Array, least_cosine: float) -> list[Array]:
    """Return clusters by average linkage. Many will hold only one."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return members_of(np.arange(len(vectors)))
    tree = linkage(_distances(vectors), "average")
    return members_of(fcluster(tree, 1 - least_cosine, "distance"))


def _distances(vectors: Array) -> Array:
    """Return each pair's cosine distance, as `pdist` would but faster, with no square in memory."""
    distances, filled = np.empty(len(vectors) * (len(vectors) - 1) // 2), 0
    for start in range(0, len(vectors), _ROWS):
        block = np.maximum(1 - vectors[start : start + _ROWS] @ vectors[start:].T, 0)
        for later, row in enumerate(block, 1):
            distances[filled : (filled := filled + len(row) - later)] = row[later:]
    return distances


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
