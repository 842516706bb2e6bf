"""Finding when the mix of products moved, and which complaints moved with it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arde.core.types import Array
from arde.insights.changes import Step, find_steps
from arde.insights.groups import LEAST_GROUP, MAX_GROUPS
from arde.insights.mix import Mix
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS, Strata, far_apart

_LEAST_SHIFT = 0.05  # of all reviews
_LEAST_EXPLAINED = 0.5  # of the move in a complaint's share


class Moved(NamedTuple):
    subject: int
    before: float
    after: float


class Shift(NamedTuple):
    column: str
    value: str
    step: Step
    moved: list[Moved]


def find_shifts(mix: Mix, complainers: Sequence[Array], period_of: Array) -> Iterator[Shift]:
    """Yield the steps in each value's share, given the reviews that complain of each subject."""
    values = [
        (column, name, reviews)
        for column, groups in mix.columns.items()
        for index, name in enumerate(groups.names[:MAX_GROUPS])
        if len(reviews := np.flatnonzero(groups.of_review == index)) >= LEAST_GROUP
    ]
    steps = find_steps([reviews for _, _, reviews in values], period_of)
    shifts = [
        Shift(*values[step.subject][:2], step, [])
        for step in steps
        if abs(step.after - step.before) >= _LEAST_SHIFT
    ]
    risen = {(s.column, s.step.period) for s in shifts if s.step.after > s.step.before}
    for shift in shifts:
        step, is_pair = shift.step, len(mix.columns[shift.column].names) == 2
        # Of two values, one's fall only repeats the other's rise.
        if not (is_pair and step.after < step.before and (shift.column, step.period) in risen):
            moved = _moved(step, values[step.subject][2], complainers, period_of)
            yield shift._replace(moved=sorted(moved, key=lambda m: -abs(m.after - m.before)))


def _moved(
    step: Step, with_value: Array, complainers: Sequence[Array], period_of: Array
) -> Iterator[Moved]:
    """Yield the subjects whose share clearly moved at this step, mostly because of it."""
    is_inside = (step.start <= period_of) & (period_of < (step.end or np.inf))
    cell = 2 * (period_of >= step.period)
    cell[with_value] += 1

    def counted(reviews: Array) -> Array:
        """Return the counts before and after, each without the value and with it."""
        return np.bincount(cell[reviews[is_inside[reviews]]], minlength=4).reshape(2, 2)

    sizes = counted(np.arange(len(cell)))
    for subject, hits in enumerate(map(counted, complainers)):
        in_time = Strata(hits[0], sizes[0], hits[1], sizes[1]).pooled()
        by_value = Strata(hits[:, 0], sizes[:, 0], hits[:, 1], sizes[:, 1])
        shares, rates = in_time.shares(), by_value.shares() or by_value.pooled().shares()
        if hits.sum() >= LEAST_REVIEWS and shares and rates and far_apart(*shares):
            explained = (step.after - step.before) * (rates[1] - rates[0]) / (shares[1] - shares[0])
            if explained >= _LEAST_EXPLAINED and in_time.differ(ALARM_RATE / len(complainers)):
                yield Moved(subject, *shares)
