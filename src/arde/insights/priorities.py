"""What each complaint costs in the rating, and the order of "Fix first"."""

from collections.abc import Sequence

import numpy as np

from arde.codebook.entries import OTHER
from arde.core.types import Array
from arde.insights.effects import estimate
from arde.insights.ratings import Ratings
from arde.insights.significance import LEAST_REVIEWS
from arde.insights.subjects import Subject

_LEAST_HARM = 0.01  # so that complaints which cost nothing still stand in the order of their counts


def unsorted_complainers(theme: Subject) -> Array:
    """Return the reviews that complain of a theme, but of none of its problems."""
    return np.setdiff1d(theme.complainers, [r for p in theme.problems for r in p.complainers])


def estimate_effects(themes: Sequence[Subject], ratings: Ratings, strata: Array) -> None:
    """Fit themes against each other, and problems against each other and the themes' rest."""
    problems = [problem for theme in themes for problem in theme.problems]
    intervals = max(1, sum(len(s.complainers) >= LEAST_REVIEWS for s in [*themes, *problems]))
    rests = list(map(unsorted_complainers, themes))
    for own, others in ((themes, []), (problems, rests)):
        columns = [subject.complainers for subject in own] + others
        effects = estimate(columns, ratings.values, intervals, strata)
        for subject, effect in zip(own, effects, strict=False):
            subject.effect = effect
        on_nps = (
            estimate(columns, ratings.nps_values(), intervals, strata) if ratings.is_nps else []
        )
        for subject, effect in zip(own, on_nps, strict=False):
            subject.nps_effect = effect


def cost(subject: Subject, ratings: Ratings | None, reviews: int) -> float | None:
    """Return the points that a complaint takes off the average rating."""
    if not (ratings and subject.effect):
        return None
    people = reviews + ratings.without_comment
    harm = subject.effect.points * (-1 if ratings.higher_is_better else 1)
    return round(max(0, harm) * len(subject.complainers) / people, 4)


def ranked(themes: Sequence[Subject], ratings: Ratings | None) -> list[Subject]:
    """Return the problems by reviews times weight, then the themes whose complaints form none."""
    lines = [
        subject
        for theme in themes
        for subject in [p for p in theme.problems if len(p.complainers)] or [theme]
        if len(subject.complainers) and not subject.general and subject.id != OTHER
    ]
    if ratings:
        _weigh(lines, -1 if ratings.higher_is_better else 1)
    return sorted(lines, key=lambda s: (not s.theme, -s.weight * len(s.complainers)))


def _weigh(lines: Sequence[Subject], sign: int) -> None:
    """Give each the usual harm, moved only as far as its own interval demands.

    So two effects that cannot be told from the usual one leave the order to the counts.
    """
    effects = [line.effect for line in lines if line.effect]
    if not effects:
        return
    precisions = [max(effect.high - effect.low, 1e-3) ** -2 for effect in effects]
    usual = float(np.average([effect.points for effect in effects], weights=precisions))
    for line in lines:
        own = min(max(usual, line.effect.low), line.effect.high) if line.effect else usual
        line.weight = round(max(_LEAST_HARM, sign * own), 4)
