"""Finding when a complaint's share of reviews moved."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arde.core.types import Array
from arde.insights.periods import UNDATED
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS, far_apart, p_values


class Step(NamedTuple):
    subject: int
    period: int  # the first with the new share
    end: int | None  # the period of the next step
    before: float
    after: float


def find_steps(complainers: Sequence[Array], period_of: Array) -> Iterator[Step]:
    """Yield the steps in each subject's share, given the reviews that complain of each."""

    def by_period(periods: Array) -> Array:
        return np.bincount(periods[periods != UNDATED], minlength=period_of.max(initial=0) + 1)

    sizes = by_period(period_of)
    series = {index: by_period(period_of[reviews]) for index, reviews in enumerate(complainers)}
    series = {index: hits for index, hits in series.items() if hits.sum() >= LEAST_REVIEWS}
    level = ALARM_RATE / max(1, len(series) * (len(sizes) - 1))
    for index, hits in series.items():
        edges = [0, *_cuts(hits, sizes, 0, len(sizes), level), len(sizes)]
        shares = [float(hits[a:b].sum() / sizes[a:b].sum()) for a, b in pairwise(edges)]
        for (period, end), (before, after) in zip(
            pairwise(edges[1:]), pairwise(shares), strict=True
        ):
            if far_apart(before, after):
                yield Step(index, period, end if end < len(sizes) else None, before, after)


def _cuts(hits: Array, sizes: Array, start: int, stop: int, level: float) -> list[int]:
    """Return the likeliest cut of these periods if it is clear, and so on within each side."""
    from scipy.special import xlogy

    def fit(found: Array, size: Array) -> Array:
        return np.asarray(xlogy(found, found / size) + xlogy(size - found, 1 - found / size))

    early_hits, early = np.cumsum(hits[start:stop]), np.cumsum(sizes[start:stop])
    all_hits, total = int(early_hits[-1]), int(early[-1])
    # A change dates from a period that has reviews.
    open_ = np.flatnonzero((early[:-1] > 0) & (sizes[start + 1 : stop] > 0))
    if all_hits < LEAST_REVIEWS or not len(open_):
        return []
    early_hits, early = early_hits[open_], early[open_]
    best = np.argmax(fit(early_hits, early) + fit(all_hits - early_hits, total - early))
    if p_values(early_hits[best], early[best], all_hits, total) >= level:
        return []
    cut = start + int(open_[best]) + 1
    return [*_cuts(hits, sizes, start, cut, level), cut, *_cuts(hits, sizes, cut, stop, level)]
