"""The two sides of a comparison: how each is written, and who is on it."""

import calendar
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from arde.core.errors import ArdeError, shorten
from arde.core.types import Array
from arde.insights.groups import Groups
from arde.insights.mix import is_file_column
from arde.insights.periods import spell
from arde.insights.ratings import PROMOTER, Ratings
from arde.insights.study import Study
from arde.tables.table import find_column, group_key, list_names

_HIGH = 0.75  # of the way from the worst rating to the best: four stars
_PERIOD = re.compile(r"(\d{4})(?:-(?:q(\d)|w(\d\d?)|(\d\d?)(?:-(\d\d?))?))?", re.IGNORECASE)


class Band(StrEnum):
    DETRACTORS = "detractors"
    PROMOTERS = "promoters"
    REST = "rest"  # everyone who is not on the other side


class Period(NamedTuple):
    first: date
    last: date


class Value(NamedTuple):
    column: str
    value: str


Side = Band | Period | Value


def read_side(given: str) -> Side:
    text = str(given).strip()
    column, equals, value = text.partition("=")
    if equals and column:
        return Value(column.strip(), value)
    if text.casefold() in tuple(Band):
        return Band(text.casefold())
    start, _, end = text.partition("..")
    first, last = _period(start), _period(end or start)
    if first and last and first.first <= last.last:
        return Period(first.first, last.last)
    raise ArdeError(
        f"{shorten(given)} is no side of a comparison. Give a period such as 2026-05, 2026-Q2 or "
        "2026-01..2026-04, COLUMN=VALUE, detractors, promoters or rest."
    )


def side_columns(sides: Sequence[str]) -> tuple[str, ...]:
    """Return the columns that a study must keep for these sides."""
    return tuple(side.column for side in map(read_side, sides) if isinstance(side, Value))


def _period(text: str) -> Period | None:
    if found := _PERIOD.fullmatch(text.strip()):
        year = int(found[1])
        quarter, week, month, day = (int(part) if part else None for part in found.groups()[1:])
        with suppress(ValueError, OverflowError):
            if week is not None:
                monday = date.fromisocalendar(year, week, 1)
                return Period(monday, monday + timedelta(days=6))
            if month is not None and day is not None:
                return Period(date(year, month, day), date(year, month, day))
            first, last = (1, 12) if month is None else (month, month)
            if quarter is not None:
                first, last = 3 * quarter - 2, 3 * quarter
            return Period(
                date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
            )
    return None


@dataclass(frozen=True, kw_only=True)
class Respondents:
    """The reviews, and after them the people who left no comment that can be read."""

    source: str
    columns: dict[str, list[str]]
    dates: Sequence[date | None]
    why_undated: str
    ratings: Ratings | None
    shown: Callable[[str, str], str]  # a value of a column, as a reader may see it

    def column_of(self, side: Side) -> str | None:
        if not isinstance(side, Value):
            return None
        return find_column(list(self.columns), side.column, self.source, "each side")

    def on(self, side: Side) -> Array:
        """Return whether each person is on this side. A side with nobody on it is refused."""
        if isinstance(side, Period):
            return self._in_period(side)
        if isinstance(side, Value):
            return self._with_value(self.column_of(side) or "", side.value)
        if not self.ratings:
            raise ArdeError(f"No ratings were found to tell who are {side}. Name their column.")
        ratings, scale = self.ratings, self.ratings.scale
        if side is Band.DETRACTORS:
            return ratings.low()
        if ratings.is_nps:
            return ratings.values >= PROMOTER
        return np.asarray((ratings.values - scale.worst) / (scale.best - scale.worst) >= _HIGH)

    def _in_period(self, period: Period) -> Array:
        known = list(filter(None, self.dates))
        if not known:
            raise ArdeError(f"Periods cannot be compared without dates. {self.why_undated}")
        inside = np.array([bool(day and period.first <= day <= period.last) for day in self.dates])
        if not inside.any():
            raise ArdeError(
                f"No review is dated {spell(period.first)} to {spell(period.last)}. Choose a "
                f"period between {spell(min(known))} and {spell(max(known))}."
            )
        return inside

    def _with_value(self, column: str, value: str) -> Array:
        cells, wanted = self.columns[column], group_key(value)
        keys = {cell: group_key(cell) for cell in set(cells)}
        chosen = {cell for cell, key in keys.items() if key in (wanted, f"{wanted}.0")}
        if not chosen and is_file_column(column):
            chosen = {cell for cell, key in keys.items() if PurePath(key).stem == wanted}
        if not chosen:
            values = Groups(cells, lambda cell: self.shown(cell, column)).names
            raise ArdeError(
                f"No review has {shorten(value)} in the column {column!r}. Choose one of: "
                f"{list_names(values)}."
            )
        return np.array([cell in chosen for cell in cells])


def everyone(study: Study) -> Respondents:
    feedback, timeline, ratings = study.feedback, study.timeline, study.ratings
    unknown = [""] * max(map(len, feedback.silent.values()), default=0)
    dated = feedback.silent.get(feedback.settings.date_column or "", unknown)
    if ratings:
        values = np.concatenate([ratings.values, ratings.silent])
        ratings = replace(ratings, values=values, silent=values[:0])
    columns = {name: cells + feedback.silent[name] for name, cells in feedback.columns.items()}
    return Respondents(
        source=feedback.settings.source or "The table",
        columns=columns | feedback.first_files,
        dates=[*timeline.dates, *map(timeline.read, dated)],
        why_undated=" ".join(timeline.notes) or "No date column was found. Name it.",
        ratings=ratings,
        shown=feedback.shown_group,
    )
