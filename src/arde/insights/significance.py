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


def _chances(hits: int, size: int, total: int) -> Array:
    """Return the chance of each count from 0 to `hits` in a part of this size (hypergeometric)."""
    from scipy.special import gammaln  # scipy.stats takes several times as long to import

    counts = np.arange(hits + 1)
    cells = np.array([counts, hits - counts, size - counts, total - hits - size + counts])
    logs = -gammaln(cells + 1).sum(axis=0)  # infinite for a negative cell
    odds = np.exp(logs - logs.max())
    return np.asarray(odds / odds.sum())


def _two_sided(chances: Array, seen: int) -> float:
    return float(2 * min(chances[max(0, seen) :].sum(), chances[: max(0, seen + 1)].sum()))


def p_values(hits: Array, size: Array, all_hits: int, total: int) -> Array:
    """Return Fisher's exact test of each part of the reviews against the rest, on both sides."""
    parts = np.broadcast(hits, size)
    found = [_two_sided(_chances(all_hits, own, total), seen) for seen, own in parts]
    return np.reshape(found, parts.shape)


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
        hits_a, size_a, hits_b, size_b = (counts[self.weights > 0] for counts in self)
        hits, total, seen = hits_a + hits_b, size_a + size_b, hits_a.sum()
        rate = hits / total
        variance = np.sum(size_a * size_b * rate * (1 - rate) / (total - 1))
        if not variance or abs(seen - size_a @ rate) < _LEAST_DEVIATIONS * np.sqrt(variance):
            return False
        chances, least = np.ones(1), 0  # of each count on the first side, from the least
        for own in map(_chances, hits, size_a, total):
            likely = np.flatnonzero(own > _NEGLIGIBLE)
            chances, least = np.convolve(chances, own[likely]), least + likely[0]
        return _two_sided(chances, seen - least) < level
