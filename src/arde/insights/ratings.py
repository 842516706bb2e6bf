"""The ratings as values on their scale, with their mean and NPS."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arde.core.errors import shorten
from arde.core.types import Array
from arde.insights.feedback import Feedback
from arde.insights.schema import Nps, Rating
from arde.insights.significance import LEAST_REVIEWS
from arde.tables.ratings import is_unrated
from arde.tables.scale import Scale
from arde.tables.scale_choice import chance_of_higher

PROMOTER, DETRACTOR = 9, 6  # the ends of the NPS bands
_LOW = 0.4  # of the way from the worst rating to the best
_REVERSED_P = 1e-6


@dataclass(frozen=True, kw_only=True)
class Ratings:
    column: str
    scale: Scale
    values: Array  # of each review, with NaN for one that has no rating
    silent: Array  # likewise, of the people in `Feedback.silent`
    notes: list[str]

    @property
    def given(self) -> Array:
        """Return everyone's rating, with a comment or without."""
        values = np.concatenate([self.values, self.silent])
        return np.asarray(values[~np.isnan(values)])

    @property
    def without_comment(self) -> int:
        return int(np.sum(~np.isnan(self.silent)))

    @property
    def higher_is_better(self) -> bool:
        return self.scale.higher_is_better

    @property
    def is_nps(self) -> bool:
        is_to_ten = self.scale.worst in (0, 1) and self.scale.best == 10
        return is_to_ten and not self.scale.is_converted and bool((self.given % 1 == 0).all())

    def nps_values(self) -> Array:
        """Return 100 for a promoter and -100 for a detractor, so that their mean is the NPS."""
        bands = 100.0 * (self.values >= PROMOTER) - 100.0 * (self.values <= DETRACTOR)
        return np.where(np.isnan(self.values), np.nan, bands)

    def low(self) -> Array:
        """Return whether each review is a detractor's, or in the worst 40% of another scale."""
        if self.is_nps:
            return self.values <= DETRACTOR
        worst, best = self.scale.worst, self.scale.best
        return np.asarray((self.values - worst) / (best - worst) <= _LOW)

    def summary(self) -> Rating:
        scale, given = self.scale, self.given
        are_stars = scale.best == 5 and scale.worst in (0, 1) and not scale.labels
        return Rating(
            column=self.column,
            reviews=len(given),
            without_comment=self.without_comment,
            mean=round(float(given.mean()), 3),
            worst=scale.worst,
            best=scale.best,
            unit="share" if scale.is_two_valued else "star" if are_stars else "point",
            higher_is_better=self.higher_is_better,
            nps=_nps(given) if self.is_nps else None,
        )


def read_ratings(feedback: Feedback, complains: Array) -> Ratings | None:
    """Return the ratings, or None if nobody gave one."""
    column, scale = feedback.settings.rating_column, feedback.settings.scale
    if not (column and scale):
        return None
    cells = [*feedback.cells(column), *feedback.silent[column]]
    read = {cell: scale.value(cell) for cell in set(cells)}
    values = np.array([read[cell] for cell in cells], dtype=float)
    if np.isnan(values).all():
        return None
    own, silent = np.split(values, [len(feedback)])
    notes = []
    if unrated := int(np.isnan(own).sum()):
        notes.append(
            f"{unrated:,} of {len(own):,} reviews have no readable rating in {column!r}. They "
            "count everywhere but in the average rating and the effects on it."
        )
    notes += _left_out([cell for cell in cells if read[cell] is None and not is_unrated(cell)])
    if scale.is_converted:
        notes.append(f"Ratings out of another number are converted to out of {scale.highest}.")
    # The scale rests on a few plain words, and the findings can show what those could not.
    if feedback.settings.rating_scale is None and _complainers_rate_better(own, complains, scale):
        scale = replace(scale, worst=scale.best, best=scale.worst)
        notes.append(
            f"Reviews that complain have the better numbers in {column!r}, so it is read as a "
            f"scale on which the {'highest' if scale.higher_is_better else 'lowest'} is best."
        )
    return Ratings(column=column, scale=scale, values=own, silent=silent, notes=notes)


def _left_out(cells: Sequence[str]) -> list[str]:
    examples = ", ".join(
        f"{shorten(cell, 30)} ({count:,})"
        for cell, count in Counter(sorted(cell.strip() for cell in cells)).most_common(3)
    )
    return [f"Not on the scale, and so read as unrated: {examples}."] if cells else []


def _complainers_rate_better(values: Array, complains: Array, scale: Scale) -> bool:
    goodness, rated = values * (1 if scale.higher_is_better else -1), ~np.isnan(values)
    sides = goodness[rated & complains].tolist(), goodness[rated & ~complains].tolist()
    return min(map(len, sides)) >= LEAST_REVIEWS and chance_of_higher(*sides) < _REVERSED_P


def _nps(given: Array) -> Nps:
    promoters, detractors = int(np.sum(given >= PROMOTER)), int(np.sum(given <= DETRACTOR))
    return Nps(
        score=round(100 * (promoters - detractors) / len(given), 1),
        promoters=promoters,
        passives=len(given) - promoters - detractors,
        detractors=detractors,
    )
