"""Finding when a complaint's share of reviews moved."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arde.core.types import Array
from arde.insights.periods import UNDATED
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS, Strata, far_apart


class Step(NamedTuple):
    subject: int
    start: int  # the first period with the old share
    period: int  # the first with the new one
    end: int | None  # the period of the next step
    before: float
    after: float
    is_new: bool  # no stratum had it before


def find_steps(
    complainers: Sequence[Array], period_of: Array, stratum_of: Array | None = None
) -> Iterator[Step]:
    """Yield the steps in each subject's share, given the reviews that complain of each.

    With strata, a review is compared only with those of its own.
    """
    strata = np.zeros_like(period_of) if stratum_of is None else stratum_of
    shape = period_of.max(initial=0) + 1, strata.max(initial=0) + 1

    def counted(reviews: Array) -> Array:
        dated, counts = reviews[period_of[reviews] != UNDATED], np.zeros(shape, dtype=np.int64)
        np.add.at(counts, (period_of[dated], strata[dated]), 1)
        return counts

    sizes = counted(np.arange(len(period_of)))
    series = {index: counted(reviews) for index, reviews in enumerate(complainers)}
    series = {index: hits for index, hits in series.items() if hits.sum() >= LEAST_REVIEWS}
    level = ALARM_RATE / max(1, len(series) * (len(sizes) - 1))
    for index, hits in series.items():
        edges = [0, *_cuts(hits, sizes, 0, len(sizes), level), len(sizes)]
        for (start, cut), (_, stop) in pairwise(pairwise(edges)):
            sides = _sides(hits, sizes, start, cut, stop)
            shares = sides.shares()
            if shares and any(shares) and far_apart(*shares):
                end = stop if stop < len(sizes) else None
                yield Step(index, start, cut, end, *shares, is_new=not sides.hits_a.any())


def _sides(hits: Array, sizes: Array, start: int, cut: int, stop: int) -> Strata:
    spans = slice(start, cut), slice(cut, stop)
    return Strata(*(counts[span].sum(axis=0) for span in spans for counts in (hits, sizes)))


def _cuts(hits: Array, sizes: Array, start: int, stop: int, level: float) -> list[int]:
    """Return the likeliest cut of these periods if it is clear, and so on within each side."""
    from scipy.special import rel_entr

    own_hits, own_sizes = hits[start:stop], sizes[start:stop]
    rates = own_hits.sum(axis=0) / np.maximum(1, own_sizes.sum(axis=0))
    found, size, expected = (
        np.cumsum(counts)
        for counts in (own_hits.sum(axis=1), own_sizes.sum(axis=1), own_sizes @ rates)
    )
    # A change dates from a period that has reviews.
    open_ = np.flatnonzero((size[:-1] > 0) & (np.diff(size) > 0))
    if found[-1] < LEAST_REVIEWS or not len(open_):
        return []
    # The deviance of the counts on both sides of each cut, from what their mix of strata predicts.
    fit = sum(
        rel_entr(seen[open_], due[open_]) + rel_entr(seen[-1] - seen[open_], due[-1] - due[open_])
        for seen, due in ((found, expected), (size - found, np.cumsum(own_sizes @ (1 - rates))))
    )
    cut = start + int(open_[np.argmax(fit)]) + 1
    if not _sides(hits, sizes, start, cut, stop).differ(level):
        return []
    return [*_cuts(hits, sizes, start, cut, level), cut, *_cuts(hits, sizes, cut, stop, level)]
