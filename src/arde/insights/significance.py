"""Comparing two shares, with an allowance for how many comparisons are made."""

import numpy as np

from arde.core.types import Array

# The chance of any false alarm among all of a report's changes; likewise its differences between
# groups, and its effects on the rating. Each comparison gets an equal part of it (Bonferroni).
ALARM_RATE = 0.05
LEAST_REVIEWS = 5  # nothing is concluded from fewer
LEAST_RATIO = 1.25  # in a large file, smaller differences are real but not worth a line


def p_values(hits: Array, size: Array, all_hits: int, total: int) -> Array:
    """Return Fisher's exact test of each part of the reviews against the rest, on both sides."""
    from scipy.stats import hypergeom

    as_many = hypergeom.sf(hits - 1, total, all_hits, size)
    as_few = hypergeom.sf(size - hits - 1, total, total - all_hits, size)
    return np.asarray(2 * np.minimum(as_many, as_few))


def far_apart(one: float, other: float) -> bool:
    return max(one, other) >= LEAST_RATIO * min(one, other)
