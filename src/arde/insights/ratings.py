"""The reviews' ratings, and the scale that they are on."""

from collections.abc import Sequence

import numpy as np

from arde.core.errors import ArdeError, shorten
from arde.core.types import Array
from arde.insights.schema import Nps, Rating
from arde.insights.significance import LEAST_REVIEWS
from arde.tables.scale import Scale

PROMOTER, DETRACTOR = 9, 6  # the ends of the NPS bands
_REVERSED_P = 1e-6


class Ratings:
    """`values` has NaN for a review with no rating."""

    def __init__(self, cells: Sequence[str], column: str, complains: Array) -> None:
        read = {cell: Scale(0, 10).value(cell) for cell in set(cells)}
        self.column = column
        self.values = np.array([read[cell] for cell in cells], dtype=float)
        self.notes: list[str] = []
        rated = ~np.isnan(self.values)
        if not rated.any():
            example = next((cell for cell in cells if cell.strip()), "")
            raise ArdeError(
                f"The column {column!r} holds no rating from 0 to 10, only values such as "
                f"{shorten(example)}. Give --rating-column another column."
            )
        self._given = self.values[rated]
        # A stray 9 among stars is a code for "don't know", and does not change the scale.
        self._top = 5 if np.quantile(self._given, 0.98) <= 5 else int(np.ceil(self._given.max()))
        self.values[self.values > self._top] = np.nan
        rated = ~np.isnan(self.values)
        self._given = self.values[rated]
        self.higher_is_better = not self._is_reversed(complains[rated])
        whole = bool((self._given % 1 == 0).all())
        self.is_nps = self._top > 7 and whole and self.higher_is_better
        if not rated.all():
            self.notes.append(
                f"{np.sum(~rated):,} of {len(cells):,} reviews have no readable rating in "
                f"{column!r}. They count everywhere but in the effects on the rating."
            )
        if not self.higher_is_better:
            self.notes.append(
                f"Reviews that complain have higher numbers in {column!r}, so it is read as a "
                "scale on which the lowest is best."
            )

    def _is_reversed(self, complains: Array) -> bool:
        from scipy.stats import mannwhitneyu

        sides = self._given[complains], self._given[~complains]
        if min(map(len, sides)) < LEAST_REVIEWS:
            return False
        return bool(mannwhitneyu(*sides, alternative="greater").pvalue < _REVERSED_P)

    def nps_values(self) -> Array:
        """Return 100 for a promoter and -100 for a detractor, so that their mean is the NPS."""
        bands = 100.0 * (self.values >= PROMOTER) - 100.0 * (self.values <= DETRACTOR)
        return np.where(np.isnan(self.values), np.nan, bands)

    def low(self) -> Array:
        """Return whether each review is a detractor's, or in the worst 40% of another scale."""
        if self.is_nps:
            return self.values <= DETRACTOR
        goodness = self.values if self.higher_is_better else self._top + 1 - self.values
        return goodness <= 0.4 * self._top

    def summary(self) -> Rating:
        return Rating(
            column=self.column,
            reviews=len(self._given),
            mean=round(float(self._given.mean()), 3),
            unit="star" if self._top == 5 and self.higher_is_better else "point",
            higher_is_better=self.higher_is_better,
            nps=self._nps() if self.is_nps else None,
        )

    def _nps(self) -> Nps:
        promoters = int(np.sum(self._given >= PROMOTER))
        detractors = int(np.sum(self._given <= DETRACTOR))
        return Nps(
            score=round(100 * (promoters - detractors) / len(self._given), 1),
            promoters=promoters,
            passives=len(self._given) - promoters - detractors,
            detractors=detractors,
        )
