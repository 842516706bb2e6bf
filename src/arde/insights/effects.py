"""What each complaint goes with in the rating, with the others held equal."""

from collections.abc import Sequence

import numpy as np

from arde.core.types import Array
from arde.insights.schema import Effect
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS

_CHUNK = 5000


def estimate(
    complainers: Sequence[Array], ratings: Array, intervals: int, stratum_of: Array | None = None
) -> list[Effect | None]:
    """Return each subject's effect by least squares, or None where the reviews cannot tell.

    `ratings` has NaN for a review with none. The intervals are wide enough to hold all at once
    for as many as `intervals` effects. Each stratum, such as a product, has its own usual rating.
    """
    from scipy import sparse, special

    rated = ~np.isnan(ratings)
    values = ratings[rated]
    if len(values) <= LEAST_REVIEWS or np.ptp(values) == 0:
        return [None] * len(complainers)
    strata = np.zeros(len(ratings)) if stratum_of is None else stratum_of
    columns = [reviews[rated[reviews]] for reviews in complainers]
    columns += [np.flatnonzero(rated & (strata == own)) for own in np.unique(strata[rated])]
    counts = np.array([len(column) for column in columns])
    design = sparse.csc_array(
        (np.ones(counts.sum()), np.concatenate(columns), np.cumsum([0, *counts])),
        shape=(len(ratings), len(columns)),
    ).tocsr()[rated]
    gram = (design.T @ design).toarray()
    inverse = np.linalg.pinv(gram, rcond=1e-10, hermitian=True)
    # A complaint that always comes with another, or with one stratum, has no effect of its own.
    separable = np.diag(inverse @ gram)
    freedom = len(values) - round(separable.sum())
    if freedom < LEAST_REVIEWS:
        return [None] * len(complainers)
    points = inverse @ (design.T @ values)
    residuals = values - design @ points

    # Ratings pile up at the ends of the scale, so take the larger of the usual error and HC3's.
    robust = np.zeros(len(columns))
    for start in range(0, len(values), _CHUNK):
        part = design[start : start + _CHUNK]
        influence = part @ inverse
        leverage = np.minimum(part.multiply(influence).sum(axis=1), 0.99)
        robust += (residuals[start : start + _CHUNK] / (1 - leverage)) ** 2 @ influence**2
    usual = np.diag(inverse) * (residuals @ residuals) / freedom
    reach = np.sqrt(np.maximum(usual, robust)) * -special.stdtrit(
        freedom, ALARM_RATE / 2 / intervals
    )
    known = (separable > 0.999) & (np.minimum(counts, len(values) - counts) >= LEAST_REVIEWS)
    own = slice(len(complainers))
    return [
        Effect(*(round(float(mean + side), 3) + 0 for side in (0, -width, width))) if sure else None
        for mean, width, sure in zip(points[own], reach[own], known[own], strict=True)
    ]
