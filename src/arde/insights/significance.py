"""Comparing two shares, with an allowance for how many comparisons are made."""

from typing import NamedTuple

import numpy as np

from arde.core.types import Array

# The chance of any false alarm among all of a report's changes; likewise its differences between
# groups, and its effects on the rating. Each comparison gets an equal part of it (Bonferroni).
ALARM_RATE = 0.05
LEAST_REVIEWS = 5  # nothing is concluded from fewer
LEAST_RATIO = 1.25  # in a large file, smaller differences are real but not worth a line
_LEAST_DEVIATIONS = 1.5  # a count that is nearer to its mean is not worth an exact test
_NEGLIGIBLE = 1e-30


def p_values(hits: Array, size: Array, all_hits: int, total: int) -> Array:
    """Return Fisher's exact test of each part of the reviews against the rest, on both sides."""
    from scipy.stats import hypergeom

    as_many = hypergeom.sf(hits - 1, total, all_hits, size)
    as_few = hypergeom.sf(size - hits - 1, total, total - all_hits, size)
    return np.asarray(2 * np.minimum(as_many, as_few))


def is_unusual(hits: Array, size: Array, all_hits: int, total: int) -> Array:
    """Return whether each part's count is far enough from its mean to be worth `p_values`."""
    rate = all_hits / total
    variance = size * (total - size) * rate * (1 - rate) / (total - 1)
    return np.asarray(abs(hits - size * rate) >= _LEAST_DEVIATIONS * np.sqrt(variance))


def far_apart(one: float, other: float) -> bool:
    return max(one, other) >= LEAST_RATIO * min(one, other)


class Strata(NamedTuple):
    """Two sides' counts. Each field has an entry for each stratum, such as a product."""

    hits_a: Array
    size_a: Array
    hits_b: Array
    size_b: Array

    def pooled(self) -> "Strata":
        return Strata(*(counts.sum(keepdims=True) for counts in self))

    @property
    def weights(self) -> Array:
        """Return Mantel and Haenszel's weights, which are 0 for a stratum that a side lacks."""
        return np.asarray(self.size_a * self.size_b / np.maximum(1, self.size_a + self.size_b))

    def shares(self) -> tuple[float, float] | None:
        """Return each side's share under one mix of the strata, or None if none has both sides."""
        weights = self.weights
        if not weights.any():
            return None
        a, b = self.hits_a / np.maximum(1, self.size_a), self.hits_b / np.maximum(1, self.size_b)
        return float(np.average(a, weights=weights)), float(np.average(b, weights=weights))

    def differ(self, level: float) -> bool:
        """Return the exact Mantel-Haenszel test's verdict. With one stratum, that is Fisher's."""
        from scipy.stats import hypergeom

        hits_a, size_a, hits_b, size_b = (counts[self.weights > 0] for counts in self)
        hits, total, seen = hits_a + hits_b, size_a + size_b, hits_a.sum()
        rate = hits / total
        variance = np.sum(size_a * size_b * rate * (1 - rate) / (total - 1))
        if not variance or abs(seen - size_a @ rate) < _LEAST_DEVIATIONS * np.sqrt(variance):
            return False
        chances, least = np.ones(1), 0  # of each count on the first side, from the least
        possible = np.concatenate([np.arange(most + 1) for most in hits])
        logs = hypergeom.logpmf(possible, *np.repeat([total, hits, size_a], hits + 1, axis=1))
        for own in np.split(np.exp(logs), np.cumsum(hits + 1)[:-1]):
            likely = np.flatnonzero(own > _NEGLIGIBLE)
            chances, least = np.convolve(chances, own[likely]), least + likely[0]
        counts = least + np.arange(len(chances))
        return bool(2 * min(chances[counts >= seen].sum(), chances[counts <= seen].sum()) < level)
